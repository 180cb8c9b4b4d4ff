/* Finds and loads the voxels under a packet.
 *
 * This is where the shear pays: on any one plane, all rays of a column share their place along the
 * rows, and all rays of a row share their row. The four rays of a quad fall within eight voxels,
 * which one load fetches and a shuffle deals out. */
#ifndef TRC_SHEARWARP_COMPOSITE_FOOTPRINT_WIDE_H
#define TRC_SHEARWARP_COMPOSITE_FOOTPRINT_WIDE_H

#include "shearwarp/composite/slices.h"

/* Where the rays of a tile cross a plane parallel to the slices. */
typedef struct plane {
    int32_t windows[TRC_TILE_WIDTH]; /* the offset in bytes of the eight voxels for its quad */
    int32_t picks[TRC_TILE_WIDTH], weights[TRC_TILE_WIDTH];
    int32_t rows[TILE_HEIGHT];
    float row_weights[TILE_HEIGHT];
} __attribute__((aligned(64))) plane;

TRC_INLINE trc_floats clamped_places(const trc_face *face, const slices *slices, const tile *tile,
                                     int axis, int first, float t)
{
    trc_floats numbers = trc_to_floats(trc_lane_numbers() + (tile->first_ray[axis] + first));
    return among_voxels(&face->shear[axis], cross_slice(&face->shear[axis], numbers, t),
                        slices->size[axis]);
}

TRC_INLINE void locate_plane(const trc_face *face, const slices *slices, const tile *tile, float t,
                             bool nearest, bool floats, plane *plane)
{
    for (int i = 0; i < TRC_TILE_WIDTH; i += TRC_LANES) {
        trc_floats places = clamped_places(face, slices, tile, 0, i, t);
        trc_ints fixed = to_fixed_point(places, nearest), fraction = fixed & (WHOLE - 1);
        trc_ints window = (to_fixed_point(trc_lesser_end(places), nearest) >> FRACTION_BITS) - 1;
        trc_ints place = (fixed >> FRACTION_BITS) - window;
        trc_store(&plane->windows[i], window * (floats ? 4 : 2));
        trc_store(&plane->picks[i], floats ? place : trc_byte_picks(2 * place));
        trc_store(&plane->weights[i], floats ? (trc_ints)(trc_to_floats(fraction) * (1.0F / WHOLE))
                                             : fraction << 16 | (WHOLE - fraction));
    }
    for (int j = 0; j < TILE_HEIGHT; j += TRC_LANES) {
        trc_ints fixed = to_fixed_point(clamped_places(face, slices, tile, 1, j, t), nearest);
        trc_store(&plane->rows[j], fixed >> FRACTION_BITS);
        trc_store(&plane->row_weights[j],
                  (trc_ints)(trc_to_floats(fixed & (WHOLE - 1)) * (1.0F / WHOLE)));
    }
}

/* Where one packet crosses a plane. */
typedef struct footprint {
    const char *rows[TRC_QUADS];
    trc_ints picks, weights;
    trc_floats row_weights;
} footprint;

TRC_INLINE footprint find_footprint(const slices *slices, const plane *plane, unsigned index)
{
    size_t column = (size_t)index % PACKET_COLUMNS * 4;
    size_t row = (size_t)index / PACKET_COLUMNS * TRC_QUADS;
    footprint found = {.picks = trc_repeat_quad(&plane->picks[column]),
                       .weights = trc_repeat_quad(&plane->weights[column]),
                       .row_weights = trc_spread_over_quads(&plane->row_weights[row])};
    for (int quad = 0; quad < TRC_QUADS; quad++)
        found.rows[quad] =
            slices->origin + plane->windows[column] + plane->rows[row + quad] * slices->row_stride;
    return found;
}

/* Interpolates along the rows at `offset`, `shift` voxels further on. The bits are those of floats
 * or of integers times WHOLE, as the voxels are. */
TRC_INLINE trc_ints along_rows(const footprint *at, ptrdiff_t offset, int shift, bool floats)
{
    trc_ints low = trc_load_quads(at->rows, offset);
    if (!floats)
        return trc_dot_pairs(trc_pick_bytes(low, at->picks + shift * 0x02020202), at->weights);
    trc_floats high = (trc_floats)trc_load_quads(at->rows, offset + 16);
    return (trc_ints)lerp_known(trc_pick_floats((trc_floats)low, high, at->picks + shift),
                                trc_pick_floats((trc_floats)low, high, at->picks + (shift + 1)),
                                (trc_floats)at->weights);
}

/* Asks the cache for what the packets in `set` will read of slice `t`. Slices lie too far apart
 * for the CPU to guess, and waiting for them would take longer than the work. */
TRC_INLINE void prefetch_slice(const trc_face *face, const slices *slices, const tile *tile,
                               packet_set set, int t, bool floats)
{
    packet_set columns = set | set >> 32;
    columns |= columns >> 16;
    columns = (columns | columns >> 8) & 0xff;
    int rays[2][2] = {{4 * __builtin_ctzll(columns), 4 * (63 - __builtin_clzll(columns)) + 3},
                      {__builtin_ctzll(set) / PACKET_COLUMNS * TRC_QUADS,
                       (63 - __builtin_clzll(set)) / PACKET_COLUMNS * TRC_QUADS + TRC_QUADS - 1}};
    ptrdiff_t ends[2][2];
    for (int axis = 0; axis < 2; axis++)
        for (int end = 0; end < 2; end++) {
            trc_floats place =
                cross_slice(&face->shear[axis],
                            trc_splat((float)(tile->first_ray[axis] + rays[axis][end])), (float)t);
            ends[axis][end] =
                trc_to_ints(among_voxels(&face->shear[axis], place, slices->size[axis]))[0] +
                (end ? 2 : -1);
        }
    ptrdiff_t voxel = floats ? 4 : 2, width = (ends[0][1] - ends[0][0]) * voxel;
    const char *row = slices->origin + slice_offset(slices, t) + ends[0][0] * voxel +
                      ends[1][0] * slices->row_stride;
    for (ptrdiff_t left = ends[1][1] - ends[1][0]; left >= 0; left--, row += slices->row_stride) {
        for (ptrdiff_t byte = 0; byte < width; byte += 64)
            __builtin_prefetch(row + byte);
        __builtin_prefetch(row + width);
        __asm__ volatile(""); /* or GCC may drop a loop that only prefetches */
    }
}

#endif
