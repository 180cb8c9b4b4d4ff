/* The case of the overlay and solid cores, for the promises and the fuzzer. */
#include "overlay/overlay.h"
#include "cases/cases.h"
#include "solid/solid.h"

#include <string.h>

enum { VOXELS = CASE_SIDE * CASE_SIDE * CASE_SIDE };
static uint8_t stripes[VOXELS];
static trc_volume image;
static trc_solid_request request;
static double shift[3]; /* of one point of the outlines */

static void reset(void)
{
    for (int i = 0; i < VOXELS; i++)
        stripes[i] = i % 7 ? i / 190 % 3 : 0;
    image = trc_volume_default(stripes, TRC_UINT8, (int[]){CASE_SIDE, CASE_SIDE, CASE_SIDE});
    request = (trc_solid_request){.fill_cavities = true};
    memset(shift, 0, sizeof shift);
}

/* Outlines one slice of the image, and puts those outlines on the scan. */
static trc_status overlay_outlines(trc_structures both[2], trc_progress progress, trc_error *error)
{
    static trc_label_statistics table[3];
    trc_volume slice = image;
    slice.size[2] = 1;
    TRC_TRY(trc_structures_trace(&both[0], &image, &slice, error));
    for (int axis = 0; both[0].points.count && axis < 3; axis++)
        ((double *)both[0].points.items)[axis] += shift[axis];
    TRC_TRY(trc_structures_cut_keyholes(&both[0], (size_t[]){0, 1},
                                        both[0].outlines.count < 2 ? 0 : 2, &both[1], error));
    return trc_overlay_labels(&case_volume, (trc_label_source){.structures = &both[1]}, 2,
                              case_output(trc_box_count(trc_box_of_size(case_volume.size)), 1),
                              table, progress, error);
}

static trc_status extract_solid(trc_progress progress, trc_error *error)
{
    trc_solid solid = {0};
    request.volume = case_volume;
    request.progress = progress;
    const trc_status status = trc_solid_extract(&request, &solid, error);
    const size_t count = trc_box_count(trc_box_of_size(solid.size));
    if (status == TRC_OK)
        memcpy(case_output(count, sizeof(float)), solid.field.data, count * sizeof(float));
    trc_buffer_free(&solid.field);
    return status;
}

static trc_status run(trc_progress progress, trc_error *error)
{
    TRC_TRY(trc_volume_check(&case_volume, error));
    TRC_TRY(trc_volume_check(&image, error));
    const size_t count = trc_box_count(trc_box_of_size(case_volume.size));
    TRC_TRY(trc_overlay_labels(&case_volume, (trc_label_source){.image = &image}, 2,
                               case_output(count, 1), case_output(3, sizeof(trc_label_statistics)),
                               progress, error));
    TRC_TRY(trc_overlay_values(&case_volume, &image, 0, case_output(count, sizeof(float)), progress,
                               error));
    trc_structures both[2] = {0};
    const trc_status status = overlay_outlines(both, progress, error);
    trc_structures_free(&both[0]);
    trc_structures_free(&both[1]);
    return status == TRC_OK ? extract_solid(progress, error) : status;
}

static void finish(void) {}

static const case_option fuzzed_options[] = {
    {image.index_to_world.m, 12 * sizeof(double), OPTION_DOUBLE, 0},
    CASE_OPTION(DOUBLE, shift),
    CASE_OPTION(INT, request.label),
    CASE_OPTION(DOUBLE, request.value),
    CASE_OPTION(INT, request.pieces),
    CASE_OPTION(DOUBLE, request.seed),
    CASE_OPTION(BOOL, request.fill_cavities),
    {0}};

const core_case overlay_case = {"overlay", reset, run, finish, fuzzed_options, true};
