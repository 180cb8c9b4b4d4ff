/* SIMD logarithms and powers, and 3D vectors with one vector in each lane. */
#ifndef TRC_BASE_SIMD_FUNCTIONS_H
#define TRC_BASE_SIMD_FUNCTIONS_H

#include "base/simd/exponent.h"
#include "base/simd/simd.h"

/* Approximates the base-2 logarithm of a positive `x`. The error is under 2e-5 of the logarithm of
 * the mantissa. It therefore vanishes near 1, where a high exponent would magnify it. */
TRC_INLINE trc_floats trc_log2(trc_floats x)
{
    /* Split x into 2^exponent * (1 + m), with 1 + m between sqrt(1/2) and sqrt(2). */
    const int32_t sqrt_half_bits = 0x3f3504f3;
    trc_ints exponent = (trc_to_bits(x) - sqrt_half_bits) >> 23;
    trc_floats m = trc_from_bits(trc_to_bits(x) - (trc_ints)((trc_uints)exponent << 23)) - 1;
    trc_floats series =
        1.4427004F +
        m * (-0.72119574F +
             m * (0.47992547F + m * (-0.366926F + m * (0.3168998F + m * -0.20229047F))));
    return trc_to_floats(exponent) + m * series;
}

/* Approximates 2^(a * b), for a product from -126 to 126. The relative error is under 2e-4, or
 * under 1e-5 with `fine`. */
TRC_INLINE trc_floats trc_exp2_of_product(trc_floats a, trc_floats b, bool fine)
{
    /* Adding the bias leaves the nearest whole number in the low bits of `shifted`, from where it
     * goes into the result's exponent. The polynomial covers the remainder, f. */
    const float rounding_bias = 0x1.8p23F;
    trc_floats shifted = a * b + rounding_bias, f = a * b - (shifted - rounding_bias);
    trc_floats series =
        fine ? 1.0F + f * (0.6931210F + f * (0.2402235F + f * (0.05592198F + f * 0.009666368F)))
             : 1.0F + f * (0.6931471F + f * (0.24203533F + f * 0.055755106F));
    return trc_from_bits(trc_to_bits(series) + (trc_ints)((trc_uints)trc_to_bits(shifted) << 23));
}

/* Clamps `x` to between 0 and 1, and raises it to a power. Anything to the power 0 is 1. `fine` is
 * as for trc_exp2_of_product(). */
TRC_INLINE trc_floats trc_power(trc_floats x, const trc_exponent *exponent, bool fine)
{
    x = trc_clamp(x, exponent->cutoff, 1);
    if (!exponent->squarings)
        return trc_exp2_of_product(trc_broadcast(exponent->value), trc_log2(x), fine);
    trc_floats power = x;
    for (unsigned bits = exponent->squarings; bits > 1; bits >>= 1) {
        power *= power;
        if (bits & 1)
            power *= x;
    }
    return power;
}

/* Works like trc_power(), but with an exponent for each lane, from 0 to 1e8. */
TRC_INLINE trc_floats trc_powers(trc_floats x, trc_floats exponents)
{
    trc_floats logarithm = trc_log2(trc_clamp(x, 1e-30F, 1));
    return trc_exp2_of_product(trc_broadcast(1), trc_max(exponents * logarithm, trc_broadcast(-60)),
                               false);
}

/* One 3D vector for each lane, as a structure of arrays. */
typedef struct trc_vectors {
    trc_floats x, y, z;
} trc_vectors;

TRC_INLINE trc_vectors trc_vectors_broadcast(const float vector[3])
{
    return (trc_vectors){trc_broadcast(vector[0]), trc_broadcast(vector[1]),
                         trc_broadcast(vector[2])};
}

TRC_INLINE trc_floats trc_vectors_dot(trc_vectors a, trc_vectors b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

TRC_INLINE trc_vectors trc_vectors_cross(trc_vectors a, trc_vectors b)
{
    return (trc_vectors){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

TRC_INLINE trc_vectors trc_vectors_abs(trc_vectors a)
{
    return (trc_vectors){trc_abs(a.x), trc_abs(a.y), trc_abs(a.z)};
}

TRC_INLINE trc_vectors trc_vectors_max(trc_vectors a, trc_vectors b)
{
    return (trc_vectors){trc_max(a.x, b.x), trc_max(a.y, b.y), trc_max(a.z, b.z)};
}

TRC_INLINE trc_vectors trc_vectors_scale(trc_vectors a, trc_floats factor)
{
    return (trc_vectors){a.x * factor, a.y * factor, a.z * factor};
}

TRC_INLINE trc_vectors trc_vectors_add(trc_vectors a, trc_vectors b)
{
    return (trc_vectors){a.x + b.x, a.y + b.y, a.z + b.z};
}

TRC_INLINE trc_vectors trc_vectors_subtract(trc_vectors a, trc_vectors b)
{
    return (trc_vectors){a.x - b.x, a.y - b.y, a.z - b.z};
}

/* Multiplies component by component. */
TRC_INLINE trc_vectors trc_vectors_multiply(trc_vectors a, trc_vectors b)
{
    return (trc_vectors){a.x * b.x, a.y * b.y, a.z * b.z};
}

/* Returns a + b * factor. */
TRC_INLINE trc_vectors trc_vectors_add_scaled(trc_vectors a, trc_vectors b, trc_floats factor)
{
    return (trc_vectors){a.x + b.x * factor, a.y + b.y * factor, a.z + b.z * factor};
}

TRC_INLINE trc_vectors trc_vectors_select(trc_mask mask, trc_vectors chosen, trc_vectors otherwise)
{
    return (trc_vectors){trc_select(mask, chosen.x, otherwise.x),
                         trc_select(mask, chosen.y, otherwise.y),
                         trc_select(mask, chosen.z, otherwise.z)};
}

/* Multiplies each vector by a row-major 3x3 matrix. */
TRC_INLINE trc_vectors trc_vectors_transform(const float rows[3][3], trc_vectors a)
{
    return (trc_vectors){trc_vectors_dot(trc_vectors_broadcast(rows[0]), a),
                         trc_vectors_dot(trc_vectors_broadcast(rows[1]), a),
                         trc_vectors_dot(trc_vectors_broadcast(rows[2]), a)};
}

/* Approximates 1 / sqrt(squared_length), to 14 bits or better. It is finite for zero and NaN. */
TRC_INLINE trc_floats trc_inverse_length(trc_floats squared_length)
{
    return trc_rsqrt(trc_max(squared_length, trc_broadcast(1e-36F)));
}

/* Works like trc_inverse_length(), but to 22 bits, by one Newton-Raphson step. */
TRC_INLINE trc_floats trc_fine_inverse_length(trc_floats squared_length)
{
    trc_floats x = trc_max(squared_length, trc_broadcast(1e-36F)), guess = trc_rough_rsqrt(x);
    /* Halving through the exponent bits leaves the CPU's multipliers free. */
    trc_floats half = trc_from_bits(trc_to_bits(guess) - (1 << 23));
    return guess + half * (1 - guess * (x * guess));
}

/* Normalises each vector. A zero vector stays zero. */
TRC_INLINE trc_vectors trc_vectors_normalize(trc_vectors a)
{
    return trc_vectors_scale(a, trc_fine_inverse_length(trc_vectors_dot(a, a)));
}

/* Approximates each vector's length, to 14 bits or better. */
TRC_INLINE trc_floats trc_vectors_length(trc_vectors a)
{
    trc_floats squared = trc_vectors_dot(a, a);
    return squared * trc_inverse_length(squared);
}

#endif
