/* The case for resampling a scan: four tilted, unevenly spaced slices of case_volume. */
#include "scan/scan.h"
#include "cases/cases.h"

#include <string.h>

enum { SLICES = 4 };

static trc_stack stack;
static trc_slice slices[SLICES];
static bool labels;

static void reset(void)
{
    stack = (trc_stack){CASE_SIDE, CASE_SIDE, 1, {1, 0, 0}, {0, 1, 0}, 1, NULL, SLICES};
    labels = false;
    for (int k = 0; k < SLICES; k++)
        slices[k] = (trc_slice){{0, 0.4 * k, k + 0.2 * k * k},
                                2,
                                -3,
                                TRC_FLOAT32,
                                0,
                                k + 1,
                                k,
                                (const float *)case_volume.voxels +
                                    (size_t)(8 + k) * CASE_SIDE * CASE_SIDE};
}

static trc_status run(trc_progress progress, trc_error *error)
{
    trc_slice sorted[SLICES];
    trc_grid grid;
    stack.slices = memcpy(sorted, slices, sizeof slices);
    TRC_TRY(trc_stack_plan(&stack, &grid, error));
    trc_box all = trc_box_of_size(grid.size);
    void *voxels = case_output(trc_box_count(all), trc_scalar_size(grid.type) * stack.components);
    return voxels ? trc_stack_fill(&stack, &grid, all, labels, voxels, progress, error) : TRC_OK;
}

static void finish(void) {}

#define SLICE_OPTIONS(k)                                                                           \
    {slices + (k), 5 * sizeof(double), OPTION_DOUBLE, 0},                                          \
    {                                                                                              \
        &slices[k].type, 3 * sizeof(int), OPTION_INT, 0                                            \
    }

static const case_option fuzzed_options[] = {COUNT_OPTION(stack.width, CASE_SIDE),
                                             COUNT_OPTION(stack.height, CASE_SIDE),
                                             COUNT_OPTION(stack.components, 2),
                                             COUNT_OPTION(stack.count, SLICES),
                                             CASE_OPTION(DOUBLE, stack.across),
                                             CASE_OPTION(DOUBLE, stack.down),
                                             CASE_OPTION(DOUBLE, stack.thickness),
                                             CASE_OPTION(BOOL, labels),
                                             SLICE_OPTIONS(0),
                                             SLICE_OPTIONS(1),
                                             SLICE_OPTIONS(3),
                                             {0}};

const core_case scan_case = {"scan", reset, run, finish, fuzzed_options, false};
