/* The copy of the voxels that a face reads, as a stack of slices. */
#ifndef TRC_SHEARWARP_COMPOSITE_SLICES_H
#define TRC_SHEARWARP_COMPOSITE_SLICES_H

#include "shearwarp/composite/tile.h"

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
    return (slices){(const char *)copy->buffer.data,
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

TRC_INLINE trc_ints to_fixed_point(trc_floats place, bool nearest)
{
    trc_ints fixed = trc_to_ints(place * WHOLE);
    return nearest ? (fixed + WHOLE / 2) & -WHOLE : fixed;
}

/* Next to NaN, takes the nearer end. A voxel beside missing data thus keeps its whole width. */
TRC_INLINE trc_floats lerp_known(trc_floats a, trc_floats b, trc_floats fraction)
{
    trc_floats mixed = trc_lerp(a, b, fraction);
    trc_mask known = trc_equal(mixed, mixed);
    if (__builtin_expect(trc_all(known), true))
        return mixed;
    return trc_select(known, mixed, trc_select(trc_less(fraction, trc_splat(0.5F)), a, b));
}

#endif
