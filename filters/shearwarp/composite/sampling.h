/* Interpolates values and gradients in slices, a packet at a time. */
#ifndef TRC_SHEARWARP_COMPOSITE_SAMPLING_H
#define TRC_SHEARWARP_COMPOSITE_SAMPLING_H

#include "base/simd/simd.h"

#if TRC_LANES > 1
#include "shearwarp/composite/footprint_wide.h"
#else
#include "shearwarp/composite/footprint_single.h"
#endif

/* Constants in each build of a kernel, so that the compiler leaves out the rest. */
typedef struct variant {
    bool floats, nearest;
    int steps;
} variant;

TRC_INLINE trc_floats sample_slice(const slices *slices, const footprint *at, ptrdiff_t slice,
                                   bool floats)
{
    trc_ints lower = along_rows(at, slice, 0, floats);
    trc_ints upper = along_rows(at, slice + slices->row_stride, 0, floats);
    if (floats)
        return lerp_known(trc_from_bits(lower), trc_from_bits(upper), at->row_weights);
    return trc_to_floats(lower) + trc_to_floats(upper - lower) * at->row_weights;
}

TRC_INLINE trc_floats to_bins(const slices *slices, trc_floats sample)
{
    return sample * slices->bin_scale + slices->bin_offset;
}

/* The rows at `after`, `shift` voxels along, less those at `before`, as far the other way. */
TRC_INLINE trc_floats difference(const footprint *at, ptrdiff_t before, ptrdiff_t after, int shift,
                                 bool floats)
{
    trc_ints low = along_rows(at, before, -shift, floats),
             high = along_rows(at, after, shift, floats);
    return floats ? trc_from_bits(high) - trc_from_bits(low) : trc_to_floats(high - low);
}

/* Adds the central differences on the middle one of three slices, times `weight`. */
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

/* How far through the slab a step samples: at its end, or for nearest voxels in its middle. */
TRC_INLINE float step_fraction(int step, variant variant)
{
    return ((float)step + (variant.nearest ? 0.5F : 1)) / (float)variant.steps;
}

TRC_INLINE trc_floats sample_step(const slices *slices, const footprint *at,
                                  const ptrdiff_t sides[2], int step, variant variant)
{
    float fraction = step_fraction(step, variant);
    if (variant.nearest || step == variant.steps - 1)
        return sample_slice(slices, at, fraction > 0.5F ? sides[1] : sides[0], variant.floats);
    trc_floats front = sample_slice(slices, at, sides[0], variant.floats);
    trc_floats back = sample_slice(slices, at, sides[1], variant.floats);
    return variant.floats ? lerp_known(front, back, trc_splat(fraction))
                          : trc_lerp(front, back, trc_splat(fraction));
}

/* Zero next to NaN, and short enough to be squared next to an outlier. */
TRC_INLINE trc_vectors tamed(trc_vectors gradient)
{
    trc_floats size = trc_abs(gradient.x) + trc_abs(gradient.y) + trc_abs(gradient.z);
    trc_floats scale = trc_min(1e12F * trc_reciprocal(size), trc_splat(1));
    return trc_vectors_select(trc_less(size, trc_splat(INFINITY)),
                              trc_vectors_scale(gradient, scale), (trc_vectors){0});
}

/* The slices that a gradient needs, `fraction` of the way through a slab. */
TRC_INLINE void find_slices_around(const slices *slices, int slab, float fraction,
                                   ptrdiff_t around[4])
{
    for (int i = 0; i < 4; i++)
        around[i] = slice_offset(slices, slab - 1 + i + (fraction == 1));
}

TRC_INLINE trc_vectors sample_gradient(const slices *slices, const footprint *at,
                                       const ptrdiff_t around[4], float fraction, bool on_slice,
                                       bool floats)
{
    float next = on_slice ? 0 : fraction;
    trc_vectors sum = {-trc_splat(0), -trc_splat(0), -trc_splat(0)};
    sum = add_differences(slices, at, around, (1 - next) * slices->bin_scale, floats, sum);
    if (!on_slice)
        sum = add_differences(slices, at, around + 1, next * slices->bin_scale, floats, sum);
    return floats ? tamed(sum) : sum;
}

#endif
