/* Finds and loads the voxels under a packet of rays on a CPU.
 *
 * This is where the shear pays off. On any plane parallel to the slices, all rays of a column have
 * the same u, and all rays of a row have the same v. The four rays of a quad fall within a *window*
 * of eight voxels, so one load and one shuffle replace a gather. */
#ifndef TRC_SHEARWARP_COMPOSITE_FOOTPRINT_WIDE_H
#define TRC_SHEARWARP_COMPOSITE_FOOTPRINT_WIDE_H

#include "shearwarp/composite/slices.h"

/* Where the rays of a tile cross a plane parallel to the slices. */
typedef struct plane {
    /* For each column of rays, the byte offset of its quad's window within a row. */
    int32_t windows[TRC_SHEAR_TILE_WIDTH];
    /* For each column, the shuffle that picks its two voxels from the window, and their weights. */
    int32_t picks[TRC_SHEAR_TILE_WIDTH], weights[TRC_SHEAR_TILE_WIDTH];
    /* For each row of rays, the lower row of voxels, and the weight of the upper one. */
    int32_t rows[TILE_HEIGHT];
    float row_weights[TILE_HEIGHT];
} __attribute__((aligned(64))) plane;

TRC_INLINE trc_floats clamped_positions(const trc_cubemap_face *face, const slices *slices,
                                        const tile *tile, int axis, int first, float t)
{
    trc_floats numbers = trc_to_floats(trc_lane_numbers() + (tile->first_ray[axis] + first));
    return clamp_to_voxels(&face->shear[axis], cross_slice(&face->shear[axis], numbers, t),
                           slices->size[axis]);
}

/* Fills `plane` for the plane at `t`. */
TRC_INLINE void locate_plane(const trc_cubemap_face *face, const slices *slices, const tile *tile,
                             float t, bool nearest, bool floats, plane *plane)
{
    for (int i = 0; i < TRC_SHEAR_TILE_WIDTH; i += TRC_LANES) {
        trc_floats positions = clamped_positions(face, slices, tile, 0, i, t);
        trc_ints fixed = to_fixed_point(positions, nearest), fraction = fixed & (FIXED_ONE - 1);
        trc_ints window =
            (to_fixed_point(trc_min_of_quad_ends(positions), nearest) >> FRACTION_BITS) - 1;
        trc_ints position = (fixed >> FRACTION_BITS) - window;
        trc_store(&plane->windows[i], window * (floats ? 4 : 2));
        trc_store(&plane->picks[i], floats ? position : trc_byte_picks(2 * position));
        trc_ints weight_pair = fraction << 16 | (FIXED_ONE - fraction);
        trc_store(&plane->weights[i],
                  floats ? (trc_ints)(trc_to_floats(fraction) * (1.0F / FIXED_ONE)) : weight_pair);
    }
    for (int j = 0; j < TILE_HEIGHT; j += TRC_LANES) {
        trc_ints fixed = to_fixed_point(clamped_positions(face, slices, tile, 1, j, t), nearest);
        trc_store(&plane->rows[j], fixed >> FRACTION_BITS);
        trc_store(&plane->row_weights[j],
                  (trc_ints)(trc_to_floats(fixed & (FIXED_ONE - 1)) * (1.0F / FIXED_ONE)));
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
    footprint found = {.picks = trc_broadcast_quad(&plane->picks[column]),
                       .weights = trc_broadcast_quad(&plane->weights[column]),
                       .row_weights = trc_broadcast_per_quad(&plane->row_weights[row])};
    for (int quad = 0; quad < TRC_QUADS; quad++)
        found.rows[quad] =
            slices->origin + plane->windows[column] + plane->rows[row + quad] * slices->row_stride;
    return found;
}

/* Interpolates along u, `offset` bytes and `shift` voxels away from the footprint. For float
 * voxels, the result holds the bits of floats. Otherwise it is integers scaled by FIXED_ONE. */
TRC_INLINE trc_ints along_rows(const footprint *at, ptrdiff_t offset, int shift, bool floats)
{
    const int next_voxel = 0x02020202; /* moves each byte of a shuffle by one int16_t */
    trc_ints low = trc_load_quads(at->rows, offset);
    if (!floats)
        return trc_dot_pairs(trc_pick_bytes(low, at->picks + shift * next_voxel), at->weights);
    trc_floats high = (trc_floats)trc_load_quads(at->rows, offset + 16);
    return (trc_ints)lerp_or_nearest(
        trc_pick_floats((trc_floats)low, high, at->picks + shift),
        trc_pick_floats((trc_floats)low, high, at->picks + (shift + 1)), (trc_floats)at->weights);
}

/* Prefetches the part of slice `t` that the packets in `set` will read. Slices lie too far apart
 * for the hardware prefetcher, and waiting for them would take longer than the work. */
TRC_INLINE void prefetch_slice(const trc_cubemap_face *face, const slices *slices, const tile *tile,
                               packet_set set, int t, bool floats)
{
    /* Fold the rows of the set together, to find the columns that have a packet. */
    packet_set columns = set | set >> 32;
    columns |= columns >> 16;
    columns = (columns | columns >> 8) & 0xff;
    int first_column = __builtin_ctzll(columns), last_column = 63 - __builtin_clzll(columns);
    int first_row = __builtin_ctzll(set) / PACKET_COLUMNS;
    int last_row = (63 - __builtin_clzll(set)) / PACKET_COLUMNS;
    int rays[2][2] = {{4 * first_column, 4 * last_column + 3},
                      {first_row * TRC_QUADS, last_row * TRC_QUADS + TRC_QUADS - 1}};
    ptrdiff_t ends[2][2];
    for (int axis = 0; axis < 2; axis++)
        for (int end = 0; end < 2; end++) {
            trc_floats position = cross_slice(
                &face->shear[axis], trc_broadcast((float)(tile->first_ray[axis] + rays[axis][end])),
                (float)t);
            ends[axis][end] =
                trc_to_ints(clamp_to_voxels(&face->shear[axis], position, slices->size[axis]))[0] +
                (end ? 2 : -1);
        }
    ptrdiff_t voxel = floats ? 4 : 2, width = (ends[0][1] - ends[0][0]) * voxel;
    const char *row = slices->origin + slice_offset(slices, t) + ends[0][0] * voxel +
                      ends[1][0] * slices->row_stride;
    for (ptrdiff_t left = ends[1][1] - ends[1][0]; left >= 0; left--, row += slices->row_stride) {
        for (ptrdiff_t byte = 0; byte < width; byte += 64)
            __builtin_prefetch(row + byte);
        __builtin_prefetch(row + width);
        __asm__ volatile(""); /* keeps GCC from dropping a loop that only prefetches */
    }
}

#endif
