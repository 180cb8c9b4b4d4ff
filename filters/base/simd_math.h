/* Powers and 3D vectors, one to a lane. */
#ifndef TRC_BASE_SIMD_MATH_H
#define TRC_BASE_SIMD_MATH_H

#include "base/exponent.h"
#include "base/simd.h"

/* For positive `x`. The error is under 2e-5 of the logarithm of the mantissa, so it vanishes
 * near 1, where a high exponent would magnify it. */
TRC_INLINE trc_floats trc_log2(trc_floats x)
{
    const int32_t root_half = 0x3f3504f3;
    trc_ints exponent = ((trc_ints)x - root_half) >> 23;
    trc_floats m = (trc_floats)((trc_words)x - ((trc_words)exponent << 23)) - 1;
    trc_floats series =
        1.4427004F +
        m * (-0.72119574F +
             m * (0.47992547F + m * (-0.366926F + m * (0.3168998F + m * -0.20229047F))));
    return trc_to_floats(exponent) + m * series;
}

/* Relative error under 2e-4. Arguments are clamped to 60 either way, clear of denormals. */
TRC_INLINE trc_floats trc_exp2(trc_floats x)
{
    const float rounder = 0x1.8p23F;
    x = trc_clamp(x, -60, 60);
    trc_floats shifted = x + rounder, f = x - (shifted - rounder);
    trc_floats series = 1.0F + f * (0.6931471F + f * (0.24203533F + f * 0.055755106F));
    return (trc_floats)((trc_words)series + ((trc_words)shifted << 23));
}

/* max(x, 0) to a power, where anything to the power 0 is 1. */
TRC_INLINE trc_floats trc_power(trc_floats x, const trc_exponent *exponent)
{
    x = trc_max(x, trc_splat(exponent->cutoff));
    if (!exponent->recipe)
        return trc_exp2(exponent->value * trc_log2(x));
    trc_floats power = x;
    for (unsigned bits = exponent->recipe; bits > 1; bits >>= 1) {
        power *= power;
        if (bits & 1)
            power *= x;
    }
    return power;
}

typedef struct trc_vectors {
    trc_floats x, y, z;
} trc_vectors;

TRC_INLINE trc_vectors trc_vectors_splat(const float vector[3])
{
    return (trc_vectors){trc_splat(vector[0]), trc_splat(vector[1]), trc_splat(vector[2])};
}

TRC_INLINE trc_floats trc_vectors_dot(trc_vectors a, trc_vectors b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

TRC_INLINE trc_vectors trc_vectors_scale(trc_vectors a, trc_floats factor)
{
    return (trc_vectors){a.x * factor, a.y * factor, a.z * factor};
}

TRC_INLINE trc_vectors trc_vectors_add(trc_vectors a, trc_vectors b)
{
    return (trc_vectors){a.x + b.x, a.y + b.y, a.z + b.z};
}

TRC_INLINE trc_vectors trc_vectors_multiply(trc_vectors a, trc_vectors b)
{
    return (trc_vectors){a.x * b.x, a.y * b.y, a.z * b.z};
}

/* a + b * factor */
TRC_INLINE trc_vectors trc_vectors_add_scaled(trc_vectors a, trc_vectors b, trc_floats factor)
{
    return (trc_vectors){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

TRC_INLINE trc_vectors trc_vectors_lerp(trc_vectors a, trc_vectors b, trc_floats fraction)
{
    return (trc_vectors){trc_lerp(a.x, b.x, fraction), trc_lerp(a.y, b.y, fraction),
                         trc_lerp(a.z, b.z, fraction)};
}

TRC_INLINE trc_vectors trc_vectors_select(trc_mask mask, trc_vectors chosen, trc_vectors otherwise)
{
    return (trc_vectors){trc_select(mask, chosen.x, otherwise.x),
                         trc_select(mask, chosen.y, otherwise.y),
                         trc_select(mask, chosen.z, otherwise.z)};
}

TRC_INLINE trc_vectors trc_vectors_transform(const float rows[3][3], trc_vectors a)
{
    return (trc_vectors){trc_vectors_dot(trc_vectors_splat(rows[0]), a),
                         trc_vectors_dot(trc_vectors_splat(rows[1]), a),
                         trc_vectors_dot(trc_vectors_splat(rows[2]), a)};
}

/* One over the square root, to 14 bits or better, and finite at zero and NaN. */
TRC_INLINE trc_floats trc_inverse_length(trc_floats squared_length)
{
    return trc_reciprocal_root(trc_max(squared_length, trc_splat(1e-36F)));
}

TRC_INLINE trc_floats trc_vectors_length(trc_vectors a)
{
    trc_floats squared = trc_vectors_dot(a, a);
    return squared * trc_inverse_length(squared);
}

#endif
