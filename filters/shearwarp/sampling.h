/* Interpolates values and gradients in slices, a packet at a time.
 *
 * This is where the shear pays: on any one plane, all rays of a column share their place along the
 * rows, and all rays of a row share their row. The four rays of a quad fall within eight voxels,
 * which one load fetches and a shuffle deals out. */
#ifndef TRC_SHEARWARP_SAMPLING_H
#define TRC_SHEARWARP_SAMPLING_H

#include "shearwarp/tile.h"

enum { FRACTION_BITS = 14, WHOLE = 1 << FRACTION_BITS };

typedef struct slices {
    const char *origin;
    ptrdiff_t row_stride, slice_stride;
    int size[3], far_slice, direction;
    float bin_scale, bin_offset; /* from an interpolated sample */
} slices;

TRC_INLINE slices open_slices(const trc_frame *frame)
{
    const trc_voxels *voxels = frame->voxels;
    const int *axes = frame->face->axes;
    const trc_voxel_copy *copy = &voxels->copies[axes[0]];
    return (slices){copy->buffer.data,
                    copy->strides[axes[1]],
                    copy->strides[axes[2]],
                    {voxels->size[axes[0]], voxels->size[axes[1]], voxels->size[axes[2]]},
                    frame->face->far_slice,
                    frame->face->direction,
                    (float)(frame->transfer->bin_scale / (voxels->floats ? 1 : WHOLE)),
                    (float)frame->transfer->bin_offset};
}

TRC_INLINE ptrdiff_t slice_offset(const slices *slices, int t)
{
    int grid = slices->far_slice + slices->direction * t;
    return slices->slice_stride * (grid < 1 ? 1 : grid > slices->size[2] ? slices->size[2] : grid);
}

/* Where the rays of a tile cross a plane parallel to the slices. */
typedef struct plane {
    int32_t windows[TRC_TILE_WIDTH]; /* the offset in bytes of the eight voxels for its quad */
    int32_t picks[TRC_TILE_WIDTH], weights[TRC_TILE_WIDTH];
    int32_t rows[TRC_TILE_HEIGHT];
    float row_weights[TRC_TILE_HEIGHT];
} __attribute__((aligned(64))) plane;

TRC_INLINE trc_ints to_fixed_point(trc_floats place, bool nearest)
{
    trc_ints fixed = trc_to_ints(place * WHOLE);
    return nearest ? (fixed + WHOLE / 2) & -WHOLE : fixed;
}

TRC_INLINE trc_floats clamped_places(const trc_face *face, const slices *slices, const tile *tile,
                                     int axis, int first, float t)
{
    trc_floats numbers = trc_to_floats(trc_lane_numbers() + (tile->first_ray[axis] + first));
    return trc_clamp(cross_slice(&face->shear[axis], numbers, t), 1, (float)slices->size[axis]);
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
    for (int j = 0; j < TRC_TILE_HEIGHT; j += TRC_LANES) {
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
    return (trc_ints)trc_lerp(trc_pick_floats((trc_floats)low, high, at->picks + shift),
                              trc_pick_floats((trc_floats)low, high, at->picks + (shift + 1)),
                              (trc_floats)at->weights);
}

TRC_INLINE trc_floats sample_slice(const slices *slices, const footprint *at, ptrdiff_t slice,
                                   bool floats)
{
    trc_ints lower = along_rows(at, slice, 0, floats);
    trc_ints upper = along_rows(at, slice + slices->row_stride, 0, floats);
    if (floats)
        return trc_lerp((trc_floats)lower, (trc_floats)upper, at->row_weights);
    return trc_to_floats(lower) + trc_to_floats(upper - lower) * at->row_weights;
}

TRC_INLINE trc_floats to_bins(const slices *slices, trc_floats sample)
{
    return sample * slices->bin_scale + slices->bin_offset;
}

/* The sample at `after`, `shift` voxels along, less that at `before`, as far the other way. */
TRC_INLINE trc_floats central_difference(const slices *slices, const footprint *at,
                                         ptrdiff_t before, ptrdiff_t after, int shift, bool floats)
{
    trc_floats rows[2];
    for (int row = 0; row < 2; row++) {
        trc_ints low = along_rows(at, before + row * slices->row_stride, -shift, floats);
        trc_ints high = along_rows(at, after + row * slices->row_stride, shift, floats);
        rows[row] = floats ? (trc_floats)high - (trc_floats)low : trc_to_floats(high - low);
    }
    return trc_lerp(rows[0], rows[1], at->row_weights);
}

/* `around` has the offsets of the slice before, the slice itself and the one after. */
TRC_INLINE trc_vectors sample_gradient(const slices *slices, const footprint *at,
                                       const ptrdiff_t around[3], bool floats)
{
    ptrdiff_t slice = around[1], row = slices->row_stride;
    return (trc_vectors){central_difference(slices, at, slice, slice, 1, floats),
                         central_difference(slices, at, slice - row, slice + row, 0, floats),
                         central_difference(slices, at, around[0], around[2], 0, floats)};
}

#endif
