/* Interpolates an overlay's values on the scan's grid. */
#include "overlay/runs.h"

/* The two voxels around a position along one axis. The outermost half voxel repeats the edge. */
typedef struct neighbours {
    int first, second;
    float fraction;
    bool is_inside;
} neighbours;

static inline neighbours find_neighbours(float position, int size)
{
    const float last = (float)size - 1;
    const float clamped = position > 0 ? position < last ? position : last : 0;
    const int first = (int)clamped;
    return (neighbours){first, first + (first < size - 1), clamped - (float)first,
                        fabsf(position - clamped) <= 0.5F};
}

static inline float mix(float a, float b, float fraction)
{
    return a + (b - a) * fraction;
}

/* Interpolates column `x` of the source between four rows. */
static inline float mix_rows(const trc_value_pass *pass, int x, neighbours y, neighbours z)
{
    const size_t row = pass->size[0], slice = row * pass->size[1];
    const float *lower = pass->source + z.first * slice + x,
                *upper = pass->source + z.second * slice + x;
    return mix(mix(lower[y.first * row], lower[y.second * row], y.fraction),
               mix(upper[y.first * row], upper[y.second * row], y.fraction), z.fraction);
}

static void interpolate_parallel(const trc_value_pass *pass, const double start[3], int width,
                                 float *restrict row)
{
    const neighbours y = find_neighbours((float)start[1], pass->size[1]),
                     z = find_neighbours((float)start[2], pass->size[2]);
    const float first = (float)start[0], step = (float)pass->to_source.m[0][0],
                outside = pass->outside;
    const int size = pass->size[0];
    float line[TRC_MAX_VOLUME_SIDE];
    for (int x = 0; x < size; x++)
        line[x] = y.is_inside && z.is_inside ? mix_rows(pass, x, y, z) : outside;
    for (int i = 0; i < width; i++) {
        const neighbours x = find_neighbours(first + (float)i * step, size);
        // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): both lie within `size`
        const float value = mix(line[x.first], line[x.second], x.fraction);
        row[i] = x.is_inside ? value : outside;
    }
}

static void interpolate_oblique(const trc_value_pass *pass, const double start[3], int width,
                                float *row)
{
    for (int i = 0; i < width; i++) {
        neighbours around[3];
        for (int axis = 0; axis < 3; axis++)
            around[axis] = find_neighbours((float)(start[axis] + i * pass->to_source.m[axis][0]),
                                           pass->size[axis]);
        row[i] =
            around[0].is_inside && around[1].is_inside && around[2].is_inside
                ? mix(mix_rows(pass, around[0].first, around[1], around[2]),
                      mix_rows(pass, around[0].second, around[1], around[2]), around[0].fraction)
                : pass->outside;
    }
}

void TRC_KERNEL(trc_interpolate_slice)(const void *context, int slice)
{
    const trc_value_pass *pass = context;
    const trc_box box = pass->box;
    for (int y = box.low[1]; y < box.high[1]; y++) {
        const int at[3] = {box.low[0], y, box.low[2] + slice};
        double start[3];
        trc_matrix_apply(&pass->to_source, (double[]){at[0], at[1], at[2]}, start);
        (trc_rows_are_parallel(&pass->to_source) ? interpolate_parallel : interpolate_oblique)(
            pass, start, box.high[0] - box.low[0], pass->values + trc_box_index(box, at));
    }
}
