/* An exponent, prepared once so that trc_power() can raise many numbers to it. */
#ifndef TRC_BASE_SIMD_EXPONENT_H
#define TRC_BASE_SIMD_EXPONENT_H

#include <math.h>

typedef struct trc_exponent {
    float value;
    /* The steps of exponentiation by squaring, if `value` is a whole number from 1 to 128;
     * otherwise zero. From the lowest bit up, each bit means a squaring, and if it is set a
     * multiplication by the base too. The highest set bit only marks the end. */
    unsigned squarings;
    float cutoff; /* smaller bases are clamped to this; their power is under 2^-60 */
} trc_exponent;

/* `value` must be finite and not negative. */
static inline trc_exponent trc_exponent_prepare(double value)
{
    value = fmin(value, 1e8); /* by then, the power of any float below 1 is negligible */
    unsigned whole = value <= 128 && value == floor(value) ? (unsigned)value : 0,
             squarings = whole > 0;
    for (; whole > 1; whole >>= 1)
        squarings = squarings << 1 | (whole & 1);
    return (trc_exponent){(float)value, squarings, (float)exp2(-60 / fmax(value, 0.5))};
}

#endif
