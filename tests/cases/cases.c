#include "cases/cases.h"

#include <math.h>
#include <string.h>

enum { OUTPUTS = 8, OUTPUT_BYTES = 4 << 20 };

const core_case *const cases[CASE_COUNT] = {
    &anatomy_case,  &series_case,   &chainmail_case, &elastic_case,   &contour_case,
    &lighting_case, &raytrace_case, &scan_case,      &shearwarp_case, &overlay_case};
trc_volume case_volume;
trc_camera case_camera;
int case_size[2];

/* There is room for two components of the widest type, which the fuzzer may choose. */
static _Alignas(8) float voxels[4 * CASE_SIDE * CASE_SIDE * CASE_SIDE];

const case_option volume_options[] = {
    {case_volume.index_to_world.m, 12 * sizeof(double), OPTION_DOUBLE, 0},
    COUNT_OPTION(case_volume.size, CASE_SIDE),
    COUNT_OPTION(case_volume.components, 2),
    CASE_OPTION(INT, case_volume.component),
    CASE_OPTION(INT, case_volume.type),
    CASE_OPTION(BOOL, case_volume.cell_data),
    {voxels + (size_t)10 * CASE_SIDE * (CASE_SIDE + 1), 40 * sizeof(float), OPTION_FLOAT, 0},
    {0}};

/* These are separate variables, because AddressSanitizer guards only the end of a whole
 * variable. */
static struct {
    _Alignas(64) char bytes[OUTPUT_BYTES];
} first, second, third, fourth, fifth, sixth, seventh, eighth;
static char *const ends[OUTPUTS] = {first.bytes + OUTPUT_BYTES,   second.bytes + OUTPUT_BYTES,
                                    third.bytes + OUTPUT_BYTES,   fourth.bytes + OUTPUT_BYTES,
                                    fifth.bytes + OUTPUT_BYTES,   sixth.bytes + OUTPUT_BYTES,
                                    seventh.bytes + OUTPUT_BYTES, eighth.bytes + OUTPUT_BYTES};
static size_t lengths[OUTPUTS], used;

void case_start(const core_case *which)
{
    const int size[3] = {CASE_SIDE, CASE_SIDE, CASE_SIDE};
    TRC_FOR_BOX (at, trc_box_of_size(size)) {
        double near = hypot(hypot(at[0] - 8, at[1] - 10), at[2] - 10),
               far = hypot(hypot(at[0] - 14, at[1] - 8), at[2] - 12);
        voxels[trc_box_index(trc_box_of_size(size), at)] =
            (float)fmax(fmax(1200 - 250 * near, 500 - 250 * far), -1000);
    }
    case_volume = trc_volume_default(voxels, TRC_FLOAT32, size);
    case_camera = (trc_camera){{30, -25, 24}, {10, 10, 10}, {0, 0, 1}, 30, false, 12};
    case_size[0] = 40, case_size[1] = 33;
    which->reset();
}

trc_status case_run(const core_case *which, trc_progress progress, trc_error *error)
{
    used = 0;
    return which->run(progress, error);
}

void *case_output(size_t count, size_t size)
{
    if (used == OUTPUTS || count > OUTPUT_BYTES / size)
        return NULL;
    lengths[used] = count * size;
    return memset(ends[used++] - count * size, 0, count * size);
}

uint64_t case_digest(void)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < used; i++)
        for (const char *byte = ends[i] - lengths[i]; byte < ends[i]; byte++)
            hash = (hash ^ (uint8_t)*byte) * 0x100000001b3U;
    return hash;
}

trc_status case_picture(trc_matrix *world_to_clip, trc_image *image, trc_error *error)
{
    const double bounds[6] = {0, CASE_SIDE, 0, CASE_SIDE, 0, CASE_SIDE};
    trc_camera camera = case_camera;
    TRC_TRY(trc_image_check_size(case_size[0], case_size[1], error));
    *image = (trc_image){case_output((size_t)case_size[0] * case_size[1], 4), case_size[0],
                         case_size[1], true};
    double aspect = (double)case_size[0] / case_size[1];
    TRC_TRY(trc_camera_place(&camera, bounds, aspect, error));
    return trc_camera_projection(&camera, bounds, aspect, world_to_clip, error);
}
