#include "contour/metaballs.h"

#include "base/image.h"

#include <math.h>
#include <stddef.h>

typedef struct field_job {
    const trc_metaballs *balls;
    float *field;
    float circles[TRC_MAX_METABALLS][3]; /* each ball's x, y and squared radius, in samples */
} field_job;

trc_status trc_metaballs_check(const trc_metaballs *balls, trc_error *error)
{
    TRC_TRY(trc_image_check_size(balls->size[0], balls->size[1], error));
    if (balls->count < 0 || balls->count > TRC_MAX_METABALLS)
        return trc_fail(error, TRC_INVALID, "There are %d balls. Give 0 to %d.", balls->count,
                        TRC_MAX_METABALLS);
    if (!(balls->radius > 0 && balls->radius <= 1) || !isfinite(balls->time))
        return trc_fail(error, TRC_INVALID,
                        "The radius must be above 0 and at most 1, and the time finite.");
    return TRC_OK;
}

/* Returns a random number from 0 up to 1, from a linear congruential generator. */
static double next_fraction(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (double)(*state >> 11) * 0x1p-53;
}

static void fill_row(const void *context, int y)
{
    const field_job *job = context;
    int width = job->balls->size[0];
    float *row = job->field + (size_t)y * width;
    for (int x = 0; x < width; x++)
        row[x] = 0;
    for (int i = 0; i < job->balls->count; i++) {
        float centre = job->circles[i][0], up = (float)y - job->circles[i][1],
              weight = job->circles[i][2];
        for (int x = 0; x < width; x++)
            row[x] += weight / (((float)x - centre) * ((float)x - centre) + up * up + 1e-12F);
    }
    for (int x = 0; x < width; x++)
        row[x] = row[x] < 2 ? row[x] : 2;
}

trc_status trc_metaballs_fill(const trc_metaballs *balls, float *field, trc_progress progress,
                              trc_error *error)
{
    TRC_TRY(trc_metaballs_check(balls, error));
    field_job job = {.balls = balls, .field = field};
    uint64_t state = (uint64_t)balls->seed;
    for (int i = 0; i < balls->count; i++) {
        for (int axis = 0; axis < 2; axis++) {
            double amplitude = 0.1 + 0.15 * next_fraction(&state),
                   turns = next_fraction(&state) < 0.5 ? 1 : 2;
            double middle = 0.5 + (0.85 - 2 * amplitude) * (next_fraction(&state) - 0.5);
            double angle = 2 * M_PI * (turns * fmod(balls->time, 1) + next_fraction(&state));
            job.circles[i][axis] =
                (float)((balls->size[axis] - 1) * (middle + amplitude * sin(angle)));
        }
        double radius = balls->radius * fmin(balls->size[0], balls->size[1]) *
                        (0.4 + 0.6 * next_fraction(&state));
        job.circles[i][2] = (float)(radius * radius);
    }
    return trc_for_each(balls->size[1], fill_row, &job, progress, error);
}
