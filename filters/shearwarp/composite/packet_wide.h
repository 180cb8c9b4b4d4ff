/* The layout of a packet's rays in the lanes of a CPU's vector, and the loads and stores that
 * depend on it. packet_single.h has the same functions for a GPU. */
#ifndef TRC_SHEARWARP_COMPOSITE_PACKET_WIDE_H
#define TRC_SHEARWARP_COMPOSITE_PACKET_WIDE_H

#include "base/simd/simd.h"
#include "shearwarp/factorize/cubemap_face.h"

enum {
    PACKET_COLUMNS = TRC_SHEAR_TILE_WIDTH / 4,
    PACKET_ROWS = TRC_QUADS == 4 ? 4 : 8,
    PACKETS = PACKET_COLUMNS * PACKET_ROWS,
    TILE_HEIGHT = PACKET_ROWS * TRC_QUADS /* narrow vectors take a tile in two halves */
};

/* These two return the column and the row, within its tile, of each ray of packet `index`. */
TRC_INLINE trc_ints ray_columns(unsigned index)
{
    return (int)(index % PACKET_COLUMNS * 4) + (trc_lane_numbers() & 3);
}

TRC_INLINE trc_ints ray_rows(unsigned index)
{
    return (int)(index / PACKET_COLUMNS * TRC_QUADS) + (trc_lane_numbers() >> 2);
}

/* Writes two 32-bit words to `image` for each ray of packet `index`. */
TRC_INLINE void store_pairs(const trc_cubemap_face *face, const int first_ray[2], unsigned index,
                            trc_ints first, trc_ints second, void *image)
{
    size_t column = first_ray[0] + index % PACKET_COLUMNS * 4;
    size_t row = first_ray[1] + index / PACKET_COLUMNS * TRC_QUADS;
    for (size_t half = 0; half < 2; half++) {
        trc_ints pairs = trc_interleave(first, second, half);
        for (size_t quad = 0; quad < TRC_QUADS; quad++)
            memcpy((uint64_t *)image + (row + quad) * face->size[0] + column + 2 * half,
                   (const char *)&pairs + 16 * quad, 16);
    }
}

TRC_INLINE trc_floats load_each(const float *table, trc_ints index)
{
    trc_floats found;
    for (int lane = 0; lane < TRC_LANES; lane++)
        found[lane] = table[index[lane]];
    return found;
}

/* Loads the 16 bytes of two 8-byte cells for each lane, from cell `first` of `cells`. */
TRC_INLINE void load_cell_pairs(const void *cells, trc_ints first, trc_ints words[4])
{
    trc_gather_records(cells, sizeof(uint64_t), first, words);
}

/* Loads the four bytes from byte `first` on, for each lane. It may read 12 bytes beyond those. */
TRC_INLINE trc_ints load_four_bytes(const uint8_t *bytes, trc_ints first)
{
    trc_ints words[4];
    trc_gather_records(bytes, 1, first, words);
    return words[0];
}

/* Returns the first of the lanes that have a bit in `lanes`. */
TRC_INLINE int32_t first_lane_of(trc_ints values, uint32_t lanes)
{
    return values[__builtin_ctz(lanes)];
}

/* Interpolates between `entry` and the next one. It may read two entries beyond those. */
TRC_INLINE trc_floats interpolate_table(const float *table, trc_ints entry, trc_floats fraction)
{
    trc_ints found[4];
    trc_gather_records(table, sizeof(float), entry, found);
    return trc_lerp((trc_floats)found[0], (trc_floats)found[1], fraction);
}

/* Sets `sums` to the red, green, blue and weight that each lane sums over its bins from `first` up
 * to `end`. */
TRC_INLINE void subtract_sums(const trc_prefix_sums *table, const trc_ints *first,
                              const trc_ints *end, trc_ints sums[4])
{
    trc_ints before[4], after[4];
    trc_load_records(table, sizeof *table, first, before);
    trc_load_records(table, sizeof *table, end, after);
    for (int i = 0; i < 4; i++)
        after[i] -= before[i];
    trc_transpose_records(after, sums);
}

#endif
