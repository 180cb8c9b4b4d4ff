/* The case for grouping DICOM frames into series. */
#include "scan/series.h"
#include "cases/cases.h"

#include <stddef.h>
#include <string.h>

enum { FRAMES = 7 };

static trc_dicom_frame frames[FRAMES];
static int frame_count, chosen_file;
static bool copies;

/* Makes four slices, and a second pass of three that lie between them. */
static void reset(void)
{
    frame_count = FRAMES, chosen_file = -1, copies = false;
    for (int i = 0; i < FRAMES; i++) {
        frames[i] = (trc_dicom_frame){.file = i,
                                      .frame_count = 1,
                                      .instance = i + 1,
                                      .acquisition = i / 4,
                                      .width = 4,
                                      .height = 4,
                                      .thickness = 2};
        frames[i].slice = (trc_slice){.slope = 1, .type = TRC_INT16, .number = i + 1};
        trc_place_frame(&frames[i], (double[]){0, 0, i < 4 ? 2 * i : 2 * i - 7},
                        (double[]){1, 0, 0, 0, 1, 0}, (double[]){1, 1}, 0);
    }
}

static bool are_copies(void *context, const trc_dicom_frame *a, const trc_dicom_frame *b)
{
    return *(bool *)context && a->width == b->width;
}

static trc_status run(trc_progress progress, trc_error *error)
{
    static const char *const paths[FRAMES] = {"a/0", "a/1", "a/2", "a/3", "b/4", "b/5", "6"};
    trc_series_request request = {
        frames, frame_count < 1 ? 1 : frame_count, paths, chosen_file, are_copies, &copies};
    trc_series_listing listing = {0};
    trc_status status = trc_find_series(&request, &listing, error);
    const trc_series *all = listing.series.items;
    for (size_t i = 0; status == TRC_OK && i < listing.series.count; i++) {
        const trc_series *found = NULL;
        status = trc_choose_series(&listing, all[i].name, &found, error);
        if (status == TRC_OK && progress.report && !progress.report(progress.context, 0.5))
            status = trc_fail(error, TRC_ABORTED, "Aborted.");
        size_t *result = case_output(2, sizeof *result);
        if (result && found)
            result[0] = found->count, result[1] = trc_is_rest_of_series(&listing, all, found);
    }
    trc_series_listing_free(&listing);
    return status;
}

static void finish(void) {}

#define FRAME_OPTIONS(k)                                                                           \
    CASE_OPTION(DOUBLE, frames[k].slice.position), CASE_OPTION(DOUBLE, frames[k].across),          \
        CASE_OPTION(DOUBLE, frames[k].down), CASE_OPTION(DOUBLE, frames[k].echo_time),             \
        CASE_OPTION(DOUBLE, frames[k].seconds), CASE_OPTION(DOUBLE, frames[k].thickness),          \
        CASE_OPTION(INT, frames[k].slice.number), CASE_OPTION(INT, frames[k].acquisition),         \
        CASE_OPTION(INT, frames[k].image_type), CASE_OPTION(INT, frames[k].instance),              \
        CASE_OPTION(INT, frames[k].series.number), CASE_OPTION(INT, frames[k].width),              \
        CASE_OPTION(BOOL, frames[k].is_localiser)

static const case_option fuzzed_options[] = {COUNT_OPTION(frame_count, FRAMES),
                                             COUNT_OPTION(chosen_file, FRAMES - 1),
                                             CASE_OPTION(BOOL, copies),
                                             FRAME_OPTIONS(0),
                                             FRAME_OPTIONS(2),
                                             FRAME_OPTIONS(3),
                                             FRAME_OPTIONS(5),
                                             {0}};

const core_case series_case = {"series", reset, run, finish, fuzzed_options, false};
