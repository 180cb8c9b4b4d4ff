/* Divides boxes in two by the surface area heuristic, with bins (Wald, 2007). */
#ifndef TRC_RAYTRACE_BVH_SAH_H
#define TRC_RAYTRACE_BVH_SAH_H

#include <stdbool.h>
#include <stdint.h>

typedef float trc_aabb_corner __attribute__((vector_size(16)));

/* The last lanes are no part of the box. */
typedef struct trc_aabb {
    trc_aabb_corner low, high;
} trc_aabb;

/* Written for the compiler to make one instruction of each. */
static inline trc_aabb trc_aabb_union(trc_aabb a, trc_aabb b)
{
#pragma omp simd
    for (int i = 0; i < 4; i++) {
        a.low[i] = a.low[i] < b.low[i] ? a.low[i] : b.low[i];
        a.high[i] = a.high[i] > b.high[i] ? a.high[i] : b.high[i];
    }
    return a;
}

static inline trc_aabb trc_aabb_empty(void)
{
    return (trc_aabb){{1e18F, 1e18F, 1e18F}, {-1e18F, -1e18F, -1e18F}};
}

/* A primitive's box keeps its number in the last lanes, in halves that floats hold exactly. */
static inline int32_t trc_aabb_primitive(const trc_aabb *box)
{
    return (int32_t)box->high[3] << 16 | (int32_t)box->low[3];
}

typedef struct trc_aabb_range {
    int32_t first, count;
    float area;
} trc_aabb_range;

/* Reorders the boxes of `range`, which are two or more, and gives its halves. It prefers halves
 * that fill nodes of `width`. With `evenly` they are equal in number. */
void trc_sah_split(trc_aabb *boxes, trc_aabb_range range, int width, bool evenly,
                   trc_aabb_range halves[2]);

#endif
