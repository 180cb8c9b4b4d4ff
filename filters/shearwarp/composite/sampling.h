/* Interpolates values and gradients in slices, a packet at a time. */
#ifndef TRC_SHEARWARP_COMPOSITE_SAMPLING_H
#define TRC_SHEARWARP_COMPOSITE_SAMPLING_H

#include "base/simd/simd.h"

#if TRC_LANES > 1
#include "shearwarp/composite/footprint_wide.h"
#else
#include "shearwarp/composite/footprint_single.h"
#endif

/* The settings for which the compositing loop is specialised. On the CPU they are constants in each
 * inlined copy, so that the compiler leaves out the other cases. */
typedef struct variant {
    bool floats, nearest;
    int steps;
} variant;

/* Interpolates bilinearly in the slice at byte offset `slice`. */
TRC_INLINE trc_floats sample_slice(const slices *slices, const footprint *at, ptrdiff_t slice,
                                   bool floats)
{
    trc_ints lower = along_rows(at, slice, 0, floats);
    trc_ints upper = along_rows(at, slice + slices->row_stride, 0, floats);
    if (floats)
        return lerp_or_nearest(trc_from_bits(lower), trc_from_bits(upper), at->row_weights);
    return trc_to_floats(lower) + trc_to_floats(upper - lower) * at->row_weights;
}

TRC_INLINE trc_floats to_bins(const slices *slices, trc_floats sample)
{
    return sample * slices->bin_scale + slices->bin_offset;
}

/* Returns a central difference: the value at byte offset `after` and `shift` voxels along the row,
 * minus the value at `before` and `shift` voxels back. */
TRC_INLINE trc_floats difference(const footprint *at, ptrdiff_t before, ptrdiff_t after, int shift,
                                 bool floats)
{
    trc_ints low = along_rows(at, before, -shift, floats),
             high = along_rows(at, after, shift, floats);
    return floats ? trc_from_bits(high) - trc_from_bits(low) : trc_to_floats(high - low);
}

/* Adds `weight` times the central differences on the middle one of three slices to `sum`. */
TRC_INLINE trc_vectors add_differences(const slices *slices, const footprint *at,
                                       const ptrdiff_t around[3], float weight, bool floats,
                                       trc_vectors sum)
{
    trc_floats upper = at->row_weights * weight, weights[2] = {weight - upper, upper};
    ptrdiff_t next = slices->row_stride;
    for (int i = 0; i < 2; i++) {
        ptrdiff_t row = around[1] + i * next;
        trc_vectors differences = {
            difference(at, row, row, 1, floats), difference(at, row - next, row + next, 0, floats),
            difference(at, around[0] + i * next, around[2] + i * next, 0, floats)};
        sum = trc_vectors_add_scaled(sum, differences, weights[i]);
    }
    return sum;
}

/* Returns the fraction of the slab at which `step` samples: the step's end, or its middle for
 * nearest-voxel sampling. */
TRC_INLINE float step_fraction(int step, variant variant)
{
    return ((float)step + (variant.nearest ? 0.5F : 1)) / (float)variant.steps;
}

/* Returns the value for `step` of the slab between the two slices at byte offsets `sides`. */
TRC_INLINE trc_floats sample_step(const slices *slices, const footprint *at,
                                  const ptrdiff_t sides[2], int step, variant variant)
{
    float fraction = step_fraction(step, variant);
    if (variant.nearest || step == variant.steps - 1)
        return sample_slice(slices, at, fraction > 0.5F ? sides[1] : sides[0], variant.floats);
    trc_floats front = sample_slice(slices, at, sides[0], variant.floats);
    trc_floats back = sample_slice(slices, at, sides[1], variant.floats);
    return variant.floats ? lerp_or_nearest(front, back, trc_broadcast(fraction))
                          : trc_lerp(front, back, trc_broadcast(fraction));
}

/* Returns zero for a gradient that is not finite, and shortens one that would overflow when
 * squared. */
TRC_INLINE trc_vectors sanitize_gradient(trc_vectors gradient)
{
    trc_floats size = trc_abs(gradient.x) + trc_abs(gradient.y) + trc_abs(gradient.z);
    trc_floats scale = trc_min(1e12F * trc_reciprocal(size), trc_broadcast(1));
    return trc_vectors_select(trc_less(size, trc_broadcast(INFINITY)),
                              trc_vectors_scale(gradient, scale), (trc_vectors){0});
}

/* Finds the byte offsets of the four slices that a gradient needs, `fraction` of the way through
 * `slab`. */
TRC_INLINE void find_slices_around(const slices *slices, int slab, float fraction,
                                   ptrdiff_t around[4])
{
    for (int i = 0; i < 4; i++)
        around[i] = slice_offset(slices, slab - 1 + i + (fraction == 1));
}

/* Returns the central differences along u, v and t, in bins. If the point is `on_slice`, only three
 * slices are read. */
TRC_INLINE trc_vectors sample_gradient(const slices *slices, const footprint *at,
                                       const ptrdiff_t around[4], float fraction, bool on_slice,
                                       bool floats)
{
    float next = on_slice ? 0 : fraction;
    /* Adding to -0 changes no float, so the compiler can drop the first addition. */
    trc_vectors sum = {-trc_broadcast(0), -trc_broadcast(0), -trc_broadcast(0)};
    sum = add_differences(slices, at, around, (1 - next) * slices->bin_scale, floats, sum);
    if (!on_slice)
        sum = add_differences(slices, at, around + 1, next * slices->bin_scale, floats, sum);
    return floats ? sanitize_gradient(sum) : sum;
}

#endif
