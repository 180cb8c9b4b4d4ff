#include "base/sight.h"

#include <math.h>

enum { STEPS_PER_VOXEL = 4, BATCH = 256 };

/* Clips a segment to `cuboid` by the slab method. `span` is the part that remains, in fractions of
 * the way from `from` to `to`. */
static void clip(const trc_cuboid *cuboid, const double from[3], const double to[3], double span[2])
{
    for (int axis = 0; axis < 3; axis++) {
        double direction = to[axis] - from[axis];
        double a = (cuboid->low[axis] - from[axis]) / direction,
               b = (cuboid->high[axis] - from[axis]) / direction;
        span[0] = fmax(span[0], fmin(a, b));
        span[1] = fmin(span[1], fmax(a, b));
    }
}

typedef struct ray {
    const trc_volume *volume;
    const trc_look *look;
    double start[3], step[3]; /* in voxel indices */
    double length;            /* of a step, as a multiple of the unit distance */
    int count;                /* of steps */
} ray;

/* Interpolates BATCH samples trilinearly, from step `first` on. Batching them takes a distributed
 * volume one reduction instead of one for each sample. */
static void sample(const ray *r, int first, double *values)
{
    double corners[BATCH][8], weights[BATCH][8];
    for (int i = 0; i < BATCH; i++)
        for (int corner = 0; corner < 8; corner++) {
            int at[3];
            weights[i][corner] = 1;
            for (int axis = 0; axis < 3; axis++) {
                int last = r->volume->size[axis] - 1, up = corner >> axis & 1;
                double coordinate =
                    fmin(fmax(r->start[axis] + (first + i) * r->step[axis], 0), last);
                at[axis] = (int)fmin(floor(coordinate) + up, last);
                weights[i][corner] *=
                    up ? coordinate - floor(coordinate) : 1 - (coordinate - floor(coordinate));
            }
            trc_volume_read_span(r->volume, at, 1, &corners[i][corner]);
        }
    trc_volume_complete(r->volume, (double *)corners, sizeof corners / sizeof **corners);
    for (int i = 0; i < BATCH; i++) {
        values[i] = 0;
        for (int corner = 0; corner < 8; corner++)
            values[i] += weights[i][corner] * corners[i][corner];
    }
}

/* Accumulates opacity front to back. Returns the step at which it reaches `enough`, or else the
 * last step. */
static int march(const ray *r, double enough, double *opacity)
{
    double values[BATCH];
    *opacity = 0;
    for (int i = 0; i < r->count; i++) {
        if (i % BATCH == 0)
            sample(r, i, values);
        double sample_opacity =
            isnan(values[i % BATCH]) ? 0 : r->look->opacity(r->look->context, values[i % BATCH]);
        *opacity += (1 - *opacity) * (1 - pow(1 - fmin(fmax(sample_opacity, 0), 1), r->length));
        if (*opacity >= enough)
            return i;
    }
    return r->count - 1;
}

bool trc_volume_sight(const trc_volume *volume, const trc_look *look, const double near[3],
                      const double far[3], double seen[3])
{
    trc_matrix to_index;
    double from[3], to[3], direction[3], span[2] = {0, 1}, voxels = 0;
    if (!trc_matrix_invert(&volume->index_to_world, &to_index))
        return false;
    trc_matrix_apply(&to_index, near, from);
    trc_matrix_apply(&to_index, far, to);
    trc_cuboid indices = trc_volume_indices(volume);
    clip(&indices, from, to, span);
    clip(&look->crop, near, far, span);
    for (int axis = 0; axis < 3; axis++) {
        direction[axis] = far[axis] - near[axis];
        voxels = fmax(voxels, fabs(to[axis] - from[axis]) * (span[1] - span[0]));
    }
    if (!trc_all_finite(direction, 3) || !(voxels > 0 && voxels <= 2 * TRC_MAX_VOLUME_SIDE))
        return false;
    ray r = {volume, look, .count = (int)(voxels * STEPS_PER_VOXEL) + 1};
    double stride = (span[1] - span[0]) / r.count, start = span[0] + stride / 2, opacity = 0;
    r.length = stride * sqrt(trc_dot(direction, direction)) / look->unit_distance;
    for (int axis = 0; axis < 3; axis++) {
        r.start[axis] = from[axis] + start * (to[axis] - from[axis]);
        r.step[axis] = stride * (to[axis] - from[axis]);
    }
    /* The first march finds the final opacity, and the second where half of it is reached. */
    march(&r, 0.99, &opacity);
    if (!(opacity >= 0.1))
        return false;
    int step = march(&r, opacity / 2, &opacity);
    for (int axis = 0; axis < 3; axis++)
        seen[axis] = near[axis] + (start + step * stride) * direction[axis];
    return true;
}
