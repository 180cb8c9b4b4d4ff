/* Presents a copy of the voxels as the stack of slices that one face reads. */
#ifndef TRC_SHEARWARP_COMPOSITE_SLICES_H
#define TRC_SHEARWARP_COMPOSITE_SLICES_H

#include "shearwarp/composite/tile.h"

/* Positions within a slice are fixed-point numbers. With 14 bits, a weight fits in an int16_t. */
enum { FRACTION_BITS = 14, FIXED_ONE = 1 << FRACTION_BITS };

typedef struct slices {
    const char *origin;
    ptrdiff_t row_stride, slice_stride;
    int size[3], far_slice, direction;
    float bin_scale, bin_offset; /* convert an interpolated sample to bins */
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
                    (float)(frame->preintegration->bin_scale / (voxels->floats ? 1 : FIXED_ONE)),
                    (float)frame->preintegration->bin_offset};
}

/* Returns the byte offset of slice `t`, clamped to the volume. */
TRC_INLINE ptrdiff_t slice_offset(const slices *slices, int t)
{
    int grid = slices->far_slice + slices->direction * t;
    return slices->slice_stride * (grid < 1 ? 1 : grid > slices->size[2] ? slices->size[2] : grid);
}

TRC_INLINE trc_ints to_fixed_point(trc_floats position, bool nearest)
{
    trc_ints fixed = trc_to_ints(position * FIXED_ONE);
    return nearest ? (fixed + FIXED_ONE / 2) & -FIXED_ONE : fixed;
}

/* Interpolates linearly, but takes the nearer end if either is NaN. A voxel beside missing data
 * therefore keeps its full width. */
TRC_INLINE trc_floats lerp_or_nearest(trc_floats a, trc_floats b, trc_floats fraction)
{
    trc_floats mixed = trc_lerp(a, b, fraction);
    trc_mask known = trc_equal(mixed, mixed);
    if (__builtin_expect(trc_all(known), true))
        return mixed;
    return trc_select(known, mixed, trc_select(trc_less(fraction, trc_broadcast(0.5F)), a, b));
}

#endif
