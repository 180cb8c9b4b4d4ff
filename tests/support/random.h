/* Seeded random numbers that are the same everywhere. */
#ifndef TRC_TESTS_RANDOM_H
#define TRC_TESTS_RANDOM_H

#include "base/geometry.h"

#include <stdint.h>

static inline double uniform(uint64_t *state, double low, double high)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return low + (high - low) * (double)(*state >> 11) * 0x1p-53;
}

static inline int random_below(uint64_t *state, int count)
{
    return (int)uniform(state, 0, count);
}

static inline void random_direction(uint64_t *state, double direction[3])
{
    do {
        for (int axis = 0; axis < 3; axis++)
            direction[axis] = uniform(state, -1, 1);
    } while (trc_normalize(direction) > 1);
}

static inline void random_rotation(uint64_t *seed, double axes[3][3])
{
    random_direction(seed, axes[0]);
    random_direction(seed, axes[2]);
    trc_cross(axes[2], axes[0], axes[1]);
    trc_normalize(axes[1]);
    trc_cross(axes[0], axes[1], axes[2]);
}

#endif
