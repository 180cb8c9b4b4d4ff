#include "trials/trials.h"

#include <math.h>
#include <string.h>

enum { OUTPUTS = 8, OUTPUT_BYTES = 4 << 20 };

const trial *const trials[TRIAL_COUNT] = {&anatomy_trial, &series_trial,   &chainmail_trial,
                                          &contour_trial, &lighting_trial, &raytrace_trial,
                                          &scan_trial,    &shearwarp_trial};
trc_volume trial_volume;
trc_camera trial_camera;
int trial_size[2];

/* Enough for two components of the widest type. */
static _Alignas(8) float voxels[4 * TRIAL_SIDE * TRIAL_SIDE * TRIAL_SIDE];

const knob volume_knobs[] = {
    {trial_volume.index_to_world.m, 12 * sizeof(double), KNOB_DOUBLE, 0},
    COUNT_KNOB(trial_volume.size, TRIAL_SIDE),
    COUNT_KNOB(trial_volume.components, 2),
    KNOB(INT, trial_volume.component),
    KNOB(INT, trial_volume.type),
    KNOB(BOOL, trial_volume.cell_data),
    {voxels + (size_t)10 * TRIAL_SIDE * (TRIAL_SIDE + 1), 40 * sizeof(float), KNOB_FLOAT, 0},
    {0}};

static struct {
    _Alignas(64) char bytes[OUTPUT_BYTES];
} first, second, third, fourth, fifth, sixth, seventh, eighth;
static char *const ends[OUTPUTS] = {first.bytes + OUTPUT_BYTES,   second.bytes + OUTPUT_BYTES,
                                    third.bytes + OUTPUT_BYTES,   fourth.bytes + OUTPUT_BYTES,
                                    fifth.bytes + OUTPUT_BYTES,   sixth.bytes + OUTPUT_BYTES,
                                    seventh.bytes + OUTPUT_BYTES, eighth.bytes + OUTPUT_BYTES};
static size_t lengths[OUTPUTS], used;

void trial_start(const trial *which)
{
    const int size[3] = {TRIAL_SIDE, TRIAL_SIDE, TRIAL_SIDE};
    TRC_FOR_BOX (at, trc_box_of_size(size)) {
        double near = hypot(hypot(at[0] - 8, at[1] - 10), at[2] - 10),
               far = hypot(hypot(at[0] - 14, at[1] - 8), at[2] - 12);
        voxels[trc_box_index(trc_box_of_size(size), at)] =
            (float)fmax(fmax(1200 - 250 * near, 500 - 250 * far), -1000);
    }
    trial_volume = trc_volume_default(voxels, TRC_FLOAT32, size);
    trial_camera = (trc_camera){{30, -25, 24}, {10, 10, 10}, {0, 0, 1}, 30, false, 12};
    trial_size[0] = 40, trial_size[1] = 33;
    which->reset();
}

trc_status trial_run(const trial *which, trc_progress progress, trc_error *error)
{
    used = 0;
    return which->run(progress, error);
}

void *trial_output(size_t count, size_t size)
{
    if (used == OUTPUTS || count > OUTPUT_BYTES / size)
        return NULL;
    lengths[used] = count * size;
    return memset(ends[used++] - count * size, 0, count * size);
}

uint64_t trial_digest(void)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < used; i++)
        for (const char *byte = ends[i] - lengths[i]; byte < ends[i]; byte++)
            hash = (hash ^ (uint8_t)*byte) * 0x100000001b3U;
    return hash;
}

trc_status trial_picture(trc_matrix *world_to_clip, trc_image *image, trc_error *error)
{
    const double bounds[6] = {0, TRIAL_SIDE, 0, TRIAL_SIDE, 0, TRIAL_SIDE};
    trc_camera camera = trial_camera;
    TRC_TRY(trc_image_check_size(trial_size[0], trial_size[1], error));
    *image = (trc_image){trial_output((size_t)trial_size[0] * trial_size[1], 4), trial_size[0],
                         trial_size[1], true};
    double aspect = (double)trial_size[0] / trial_size[1];
    TRC_TRY(trc_camera_place(&camera, bounds, aspect, error));
    return trc_camera_projection(&camera, bounds, aspect, world_to_clip, error);
}
