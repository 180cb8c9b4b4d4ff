/* Finds and loads the voxels under one ray on a GPU. The results equal those of footprint_wide.h
 * bit for bit. */
#ifndef TRC_SHEARWARP_COMPOSITE_FOOTPRINT_SINGLE_H
#define TRC_SHEARWARP_COMPOSITE_FOOTPRINT_SINGLE_H

#include "shearwarp/composite/slices.h"

/* Where a ray crosses a plane: the voxel below it in u and v, the fixed-point fraction along u, and
 * the fraction along v. */
typedef struct footprint {
    const char *voxel;
    int32_t fraction;
    float row_weights;
} footprint;

TRC_INLINE footprint locate_ray(const trc_cubemap_face *face, const slices *slices,
                                const tile *tile, float t, bool nearest, bool floats)
{
    int32_t fixed[2];
    for (int axis = 0; axis < 2; axis++) {
        const trc_shear *shear = &face->shear[axis];
        float position = cross_slice(shear, (float)tile->first_ray[axis], t);
        fixed[axis] = to_fixed_point(clamp_to_voxels(shear, position, slices->size[axis]), nearest);
    }
    return (footprint){slices->origin + (fixed[0] >> FRACTION_BITS) * (floats ? 4 : 2) +
                           (fixed[1] >> FRACTION_BITS) * slices->row_stride,
                       fixed[0] & (FIXED_ONE - 1),
                       (float)(fixed[1] & (FIXED_ONE - 1)) * (1.0F / FIXED_ONE)};
}

TRC_INLINE trc_ints along_rows(const footprint *at, ptrdiff_t offset, int shift, bool floats)
{
    if (floats) {
        const float *pair = (const float *)(at->voxel + offset) + shift;
        return trc_to_bits(
            lerp_or_nearest(pair[0], pair[1], (float)at->fraction * (1.0F / FIXED_ONE)));
    }
    const int16_t *pair = (const int16_t *)(at->voxel + offset) + shift;
    return pair[0] * (FIXED_ONE - at->fraction) + pair[1] * at->fraction;
}

#endif
