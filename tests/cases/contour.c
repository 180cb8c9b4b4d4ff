/* The contour core's case, for the promises and the fuzzer. */
#include "contour/contour.h"
#include "cases/cases.h"

#include <string.h>

static trc_contourer *contourer;
static trc_contour_request request;
static double values[3];

static void reset(void)
{
    memcpy(values, (double[]){-400, 100, 700}, sizeof values);
    request = trc_contour_request_default(&case_volume);
    request.mode = TRC_CONTOUR_BANDS;
    request.values = values;
    request.value_count = 2;
    request.seed[0] = request.seed[1] = request.seed[2] = 10;
}

static trc_status run(trc_progress progress, trc_error *error)
{
    trc_contour_summary summary;
    request.volume = case_volume;
    request.progress = progress;
    TRC_TRY(contourer ? TRC_OK : trc_contourer_create(&contourer, error));
    TRC_TRY(trc_contourer_run(contourer, &request, &summary, error));
    trc_contours out = summary.contours;
    out.points = case_output(out.point_count, sizeof *out.points);
    out.offsets = case_output(out.cell_count + 1, sizeof *out.offsets);
    out.corners = case_output(out.corner_count, sizeof *out.corners);
    out.values = case_output(out.cell_count, sizeof *out.values);
    out.slices = case_output(out.cell_count, sizeof *out.slices);
    trc_region *regions = case_output(summary.region_count, sizeof *regions);
    if (out.points && out.corners && out.values && regions) {
        trc_contourer_write(contourer, &out);
        memcpy(regions, summary.regions, summary.region_count * sizeof *regions);
    }
    return TRC_OK;
}

static void finish(void)
{
    trc_contourer_destroy(contourer);
    contourer = NULL;
}

static const case_option fuzzed_options[] = {CASE_OPTION(DOUBLE, values),
                                             CASE_OPTION(INT, request.mode),
                                             COUNT_OPTION(request.value_count, 3),
                                             CASE_OPTION(DOUBLE, request.background),
                                             CASE_OPTION(INT, request.axis),
                                             CASE_OPTION(INT, request.numbers),
                                             CASE_OPTION(INT, request.first),
                                             CASE_OPTION(INT, request.last),
                                             CASE_OPTION(INT, request.step),
                                             CASE_OPTION(BOOL, request.join_lines),
                                             CASE_OPTION(BOOL, request.merge_cells),
                                             CASE_OPTION(BOOL, request.measure),
                                             CASE_OPTION(DOUBLE, request.seed),
                                             CASE_OPTION(DOUBLE, request.window),
                                             CASE_OPTION(DOUBLE, request.tolerance),
                                             {0}};

const core_case contour_case = {"contour", reset, run, finish, fuzzed_options, true};
