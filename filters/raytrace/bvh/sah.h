/* Splits a set of boxes in two by the binned surface area heuristic, or SAH (Wald, 2007). */
#ifndef TRC_RAYTRACE_BVH_SAH_H
#define TRC_RAYTRACE_BVH_SAH_H

#include <stdbool.h>
#include <stdint.h>

typedef float trc_aabb_corner __attribute__((vector_size(16)));

/* An axis-aligned bounding box. The fourth lane of each corner is no part of the geometry. */
typedef struct trc_aabb {
    trc_aabb_corner low, high;
} trc_aabb;

/* Returns the box around both. The loop compiles to one minimum and one maximum instruction. */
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

/* Returns the index of the primitive that `box` bounds. The fourth lanes hold it, in two 16-bit
 * halves that floats represent exactly. */
static inline int32_t trc_aabb_primitive(const trc_aabb *box)
{
    return (int32_t)box->high[3] << 16 | (int32_t)box->low[3];
}

/* Consecutive boxes of an array, and half the surface area of the box around them. */
typedef struct trc_aabb_range {
    int32_t first, count;
    float area;
} trc_aabb_range;

/* Partitions the two or more boxes of `range` in place, and sets `halves` to the two sides. The
 * cost favours sides that fill nodes of `width` children. With `evenly`, it splits the range in the
 * middle instead. */
void trc_sah_split(trc_aabb *boxes, trc_aabb_range range, int width, bool evenly,
                   trc_aabb_range halves[2]);

#endif
