/* An exponent, prepared once so that kernels can raise many numbers to it. */
#ifndef TRC_BASE_SIMD_EXPONENT_H
#define TRC_BASE_SIMD_EXPONENT_H

#include <math.h>

typedef struct trc_exponent {
    float value;
    /* For a whole number from 1 to 128, its bits after the first in reverse order, followed by a
     * 1. Otherwise zero. */
    unsigned recipe;
    float cutoff; /* bases below this give less than 2^-60 */
} trc_exponent;

/* For a `value` that is finite and not negative. */
static inline trc_exponent trc_exponent_prepare(double value)
{
    value = fmin(value, 1e8); /* past which no float below 1 counts */
    unsigned whole = value <= 128 && value == floor(value) ? (unsigned)value : 0,
             recipe = whole > 0;
    for (; whole > 1; whole >>= 1)
        recipe = recipe << 1 | (whole & 1);
    return (trc_exponent){(float)value, recipe, (float)exp2(-60 / fmax(value, 0.5))};
}

#endif
