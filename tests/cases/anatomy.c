/* The anatomy core's case, for the promises and the fuzzer. */
#include "anatomy/tissues.h"
#include "cases/cases.h"

static trc_modality stated;

/* Scales the shared volume up to the size of a head, makes its lumps soft tissue, and adds a table
 * under them. */
static void reset(void)
{
    float *voxels = (float *)case_volume.voxels;
    trc_box all = trc_box_of_size(case_volume.size);
    TRC_FOR_BOX (at, all) {
        float *voxel = &voxels[trc_box_index(all, at)];
        *voxel = at[1] == CASE_SIDE - 1 ? 300 : *voxel > -500 && *voxel < 900 ? 40 : *voxel;
    }
    for (int axis = 0; axis < 3; axis++)
        case_volume.index_to_world.m[axis][axis] = 4;
    stated = TRC_MODALITY_AUTO;
}

static trc_status run(trc_progress progress, trc_error *error)
{
    const trc_volume *scan = &case_volume;
    TRC_TRY(trc_volume_check(scan, error));
    trc_scan_profile profile = trc_profile_scan(scan, stated);
    trc_anatomy *anatomy = NULL;
    TRC_TRY(trc_anatomy_create(scan, &profile, progress, &anatomy, error));
    size_t count = trc_box_count(trc_box_of_size(scan->size));
    void *cleaned = case_output(count, trc_scalar_size(scan->type) * scan->components);
    trc_status status = trc_remove_table(anatomy, scan, cleaned, progress, error);
    if (status == TRC_OK && profile.modality == TRC_MODALITY_CT)
        status = trc_label_tissues(anatomy, scan, case_output(count, 1), progress, error);
    const int row[3] = {0, scan->size[1] / 2, scan->size[2] / 2};
    double values[CASE_SIDE];
    trc_volume_read_span(scan, row, scan->size[0], values);
    trc_anatomy_classify(anatomy, row, scan->size[0], values, case_output(scan->size[0], 1));
    trc_anatomy_destroy(anatomy);
    return status;
}

static void finish(void) {}

static const case_option fuzzed_options[] = {CASE_OPTION(INT, stated), {0}};

const core_case anatomy_case = {"anatomy", reset, run, finish, fuzzed_options, true};
