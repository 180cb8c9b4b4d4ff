/* Finds the ranges of values in one layer of bricks: first down each column of a row of bricks, and
 * then across each brick. */
#include "base/simd/simd.h"
#include "shearwarp/classify/bricks.h"

#include <math.h>

/* These return `known` if `value` is NaN. */
#define LOWER(value, known) ((value) < (known) ? (value) : (known))
#define HIGHER(value, known) ((value) > (known) ? (value) : (known))

#define IN_LANES _Pragma("omp simd")

enum { SPAN = TRC_MINMAX_BRICK + 1, MOST_COLUMNS = TRC_MAX_VOLUME_SIDE + 2 * SPAN };

/* Defines a function that measures `count` bricks, whose rows of `width` voxels start at `rows`. */
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define DEFINE_MEASURE(type, least, most)                                                          \
    static void measure_##type(const char *const rows[SPAN * SPAN], int width, int count,          \
                               trc_brick_range *restrict ranges)                                   \
    {                                                                                              \
        type lowest[MOST_COLUMNS], highest[MOST_COLUMNS];                                          \
        for (int x = 0; x <= count * TRC_MINMAX_BRICK; x++)                                        \
            lowest[x] = most, highest[x] = least;                                                  \
        for (ptrdiff_t slice = 0; slice < SPAN; slice++) {                                         \
            const type *own[SPAN];                                                                 \
            memcpy(own, rows + slice * SPAN, sizeof own);                                          \
            IN_LANES for (int x = 0; x < width; x++)                                               \
            {                                                                                      \
                type low = lowest[x], high = highest[x];                                           \
                for (int y = 0; y < SPAN; y++)                                                     \
                    low = LOWER(own[y][x], low), high = HIGHER(own[y][x], high);                   \
                lowest[x] = low, highest[x] = high;                                                \
            }                                                                                      \
        }                                                                                          \
        for (ptrdiff_t brick = 0; brick < count; brick++) {                                        \
            type low = most, high = least;                                                         \
            for (int x = 0; x < SPAN; x++) {                                                       \
                low = LOWER(lowest[brick * TRC_MINMAX_BRICK + x], low);                            \
                high = HIGHER(highest[brick * TRC_MINMAX_BRICK + x], high);                        \
            }                                                                                      \
            ranges[brick] = (trc_brick_range){low, high};                                          \
        }                                                                                          \
    }
// NOLINTEND(bugprone-macro-parentheses)

// NOLINTBEGIN(clang-analyzer-core.uninitialized.Assign): the bricks span all `width` columns
DEFINE_MEASURE(int16_t, INT16_MIN, INT16_MAX)
DEFINE_MEASURE(float, -INFINITY, INFINITY)
// NOLINTEND(clang-analyzer-core.uninitialized.Assign)

void TRC_KERNEL(trc_measure_layer)(const void *context, int layer)
{
    const trc_brick_measurement *job = context;
    const trc_voxel_copy *copy = &job->voxels->copies[0];
    const int *size = job->voxels->size;
    const int first = job->box.low[0] * TRC_MINMAX_BRICK,
              count = job->box.high[0] - job->box.low[0];
    const int width = LOWER(count * TRC_MINMAX_BRICK, size[0] - first) + 1;
    int at[3] = {job->box.low[0], job->box.low[1], job->box.low[2] + layer};
    for (; at[1] < job->box.high[1]; at[1]++) {
        /* A brick at the edge has fewer rows, and repeats its last. */
        const char *rows[SPAN * SPAN];
        for (int i = 0; i < SPAN * SPAN; i++)
            rows[i] = (const char *)copy->buffer.data + first * copy->strides[0] +
                      LOWER(at[1] * TRC_MINMAX_BRICK + i % SPAN, size[1]) * copy->strides[1] +
                      LOWER(at[2] * TRC_MINMAX_BRICK + i / SPAN, size[2]) * copy->strides[2];
        trc_brick_range *ranges = job->bricks->ranges.data;
        (job->voxels->floats ? measure_float : measure_int16_t)(
            rows, width, count, ranges + trc_box_index(trc_box_of_size(job->bricks->count), at));
    }
}
