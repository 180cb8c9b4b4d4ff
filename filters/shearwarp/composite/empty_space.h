/* Empty-space skipping on the CPU: finds the packets of a tile that pass an occupied brick. */
#ifndef TRC_SHEARWARP_COMPOSITE_EMPTY_SPACE_H
#define TRC_SHEARWARP_COMPOSITE_EMPTY_SPACE_H

#include "shearwarp/composite/brick_layers.h"
#include "shearwarp/composite/sampling.h"

#include <limits.h>

/* The first and last brick that each column, or each row, of packets passes. */
typedef struct brick_spans {
    int32_t first[16], last[16];
} __attribute__((aligned(64))) brick_spans;

TRC_INLINE void span_packets(const trc_cubemap_face *face, const slices *slices, const tile *tile,
                             int axis, int from, int to, brick_spans *spans)
{
    int count = axis ? PACKET_ROWS : PACKET_COLUMNS, rays = axis ? TRC_QUADS : 4;
    for (int i = 0; i < count; i += TRC_LANES) {
        trc_ints numbers = (trc_lane_numbers() + i) * rays + tile->first_ray[axis], first, last;
        span_bricks(&face->shear[axis], slices->size[axis], trc_to_floats(numbers), rays - 1, from,
                    to, &first, &last);
        trc_store(&spans->first[i], first);
        trc_store(&spans->last[i], last);
    }
}

/* Returns the OR of rows `first` to `last` of a layer's occupancy bitmap: 31 bits, from bit `base`
 * on. */
TRC_INLINE int32_t occupied_bricks(const char *layer, ptrdiff_t stride, int base, int first,
                                   int last)
{
    uint64_t occupied = 0;
    for (int row = first; row <= last; row++) {
        uint64_t word;
        memcpy(&word, layer + row * stride + (unsigned)base / CHAR_BIT, sizeof word);
        occupied |= word;
    }
    return (int32_t)(occupied >> (unsigned)base % CHAR_BIT & INT32_MAX);
}

/* Returns a word with bits `first` to `last` set. */
TRC_INLINE uint32_t bit_range(int first, int last)
{
    return (2U << (last & 31)) - (1U << (first & 31));
}

/* Returns the live packets that pass an occupied brick between slices `from` and `to`, which must
 * lie in one layer. */
TRC_INLINE packet_set find_occupied(const trc_frame *frame, const trc_occupancy bitmaps[2],
                                    const slices *slices, const tile *tile, int from, int to)
{
    const trc_cubemap_face *face = frame->face;
    brick_spans columns, rows;
    span_packets(face, slices, tile, 0, from, to, &columns);
    span_packets(face, slices, tile, 1, from, to, &rows);
    int base = columns.first[0] < columns.first[PACKET_COLUMNS - 1]
                   ? columns.first[0]
                   : columns.first[PACKET_COLUMNS - 1];
    /* A mask of the bricks that each column of packets passes, counted from brick `base`. */
    uint32_t column_bits[PACKET_COLUMNS > TRC_LANES ? PACKET_COLUMNS : TRC_LANES] = {0};
    for (int i = 0; i < PACKET_COLUMNS; i++)
        column_bits[i] =
            columns.last[i] < 0 ? 0 : bit_range(columns.first[i] - base, columns.last[i] - base);

    const trc_occupancy *occupancy = &bitmaps[face->axes[0]];
    const char *bits = layer_bits(face, occupancy, from, to);
    ptrdiff_t stride = occupancy->strides[face->axes[1]];
    /* Test the whole tile first, because most layers are empty. */
    uint32_t any_column = 0;
    for (int i = 0; i < PACKET_COLUMNS; i++)
        any_column |= column_bits[i];
    int last_row = -1;
    for (int row = 0; row < PACKET_ROWS; row++)
        last_row = rows.last[row] > last_row ? rows.last[row] : last_row;
    if (!(any_column & occupied_bricks(bits, stride, base, rows.first[0], last_row)))
        return 0;

    packet_set found = 0;
    for (int row = 0; row < PACKET_ROWS; row++) {
        int32_t window = occupied_bricks(bits, stride, base, rows.first[row], rows.last[row]);
        uint32_t hits = 0;
        for (int i = 0; i < PACKET_COLUMNS; i += TRC_LANES) {
            trc_floats overlap = trc_to_floats((trc_ints)trc_load(&column_bits[i]) & window);
            hits |= trc_movemask(trc_less(trc_broadcast(0), overlap)) << i;
        }
        found |= (packet_set)hits << row * PACKET_COLUMNS;
    }
    return found & tile->alive;
}

#endif
