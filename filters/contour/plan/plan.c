/* Checks a request, chooses its levels and slices, and cuts the slices into strips. */
#include "contour/plan/plan.h"

#include "base/mpi/halo_exchange.h"
#include "base/statistics.h"
#include "contour/march/mesh.h"

#include <limits.h>
#include <math.h>

/* A strip has about STRIP_SAMPLES samples, so that it stays in one core's cache. */
enum { STRIP_SAMPLES = 1 << 16, MIN_STRIP_ROWS = 8 };

trc_contour_request trc_contour_request_default(const trc_volume *volume)
{
    return (trc_contour_request){.volume = *volume,
                                 .axis = 2,
                                 .first = INT_MIN,
                                 .last = INT_MAX,
                                 .step = 1,
                                 .join_lines = true,
                                 .merge_cells = true,
                                 .measure = true,
                                 .tolerance = 0.25};
}

/* Chooses the bands if the request gives no values: soft tissue and bone in a CT, and four equal
 * bands in any other scan. */
static void choose_bands(trc_contourer *job, const trc_scan_profile *profile)
{
    trc_value_summary values = profile->values;
    double *levels = job->levels;
    int count = 0;
    if (profile->modality == TRC_MODALITY_CT) {
        levels[count++] = -300;
        if (values.highest >= TRC_HU_BONE_SURFACE)
            levels[count++] = TRC_HU_BONE_SURFACE;
    } else {
        for (; count < 4; count++)
            levels[count] = values.lowest + (values.bright - values.lowest) * (count / 4.0);
    }
    levels[count++] = fmax(values.highest, nextafter(levels[0], INFINITY));
    job->level_count = count;
}

static void guess_levels(trc_contourer *job)
{
    trc_scan_profile profile = trc_profile_scan(&job->request.volume, job->request.modality);
    if (job->request.mode == TRC_CONTOUR_BANDS) {
        choose_bands(job, &profile);
        if (profile.masked)
            job->mask = (trc_background_mask){true, profile.background, TRC_HU_AIR, NAN};
        return;
    }
    double level = job->levels[0] = trc_default_level(&profile);
    job->level_count = 1;
    if (profile.masked || profile.modality == TRC_MODALITY_LABELS)
        job->mask = (trc_background_mask){true, profile.background, level - 0.5, level + 0.5};
}

static trc_status choose_levels(trc_contourer *job, trc_error *error)
{
    const trc_contour_request *request = &job->request;
    if (request->value_count < 0 || request->value_count > TRC_MAX_CONTOUR_VALUES)
        return trc_fail(error, TRC_TOO_LARGE,
                        "There are %d values, and the limit is %d. Use fewer.",
                        request->value_count, TRC_MAX_CONTOUR_VALUES);
    for (job->level_count = 0; job->level_count < request->value_count; job->level_count++)
        if (isnan(job->levels[job->level_count] = request->values[job->level_count]))
            return trc_fail(error, TRC_INVALID, "Value %d is NaN. Give a number.",
                            job->level_count + 1);
    if (request->value_count == 0)
        guess_levels(job);
    int count = job->level_count = (int)trc_sort_unique(job->levels, job->level_count);
    if (request->mode != TRC_CONTOUR_BANDS)
        return TRC_OK;
    if (count < 2)
        return trc_fail(error, TRC_INVALID, "Bands lie between values. Give at least two.");
    /* If no sample exceeds the last value, that level is dropped and the last band is left open at
     * the top. Samples that equal the value then fall inside the band. */
    trc_value_range range = trc_volume_range(&request->volume);
    job->open_top = (range.infinite[1] ? INFINITY : range.highest) <= job->levels[count - 1];
    job->level_count -= job->open_top;
    return TRC_OK;
}

trc_status trc_contour_choose_axis(trc_contour_request *request, trc_error *error)
{
    const int *size = request->volume.size;
    if ((unsigned)request->axis > 2)
        return trc_fail(error, TRC_INVALID, "There is no axis %d. Choose I, J or K.",
                        request->axis);
    for (int axis = 2; axis >= 0 && size[request->axis] > 1; axis--)
        request->axis = size[axis] == 1 ? axis : request->axis;
    if (request->numbers[request->axis] > INT_MAX - (size[request->axis] - 1))
        return trc_fail(error, TRC_TOO_LARGE, "The slices' numbers pass 2^31. Start them lower.");
    return TRC_OK;
}

static trc_status choose_slices(trc_contourer *job, trc_error *error)
{
    trc_contour_request *request = &job->request;
    const int *size = request->volume.size;
    TRC_TRY(trc_contour_choose_axis(request, error));
    if (request->step < 1)
        return trc_fail(error, TRC_INVALID, "The step between slices is %d. Give 1 or more.",
                        request->step);
    int64_t lowest = request->numbers[request->axis], highest = lowest + size[request->axis] - 1;
    int64_t first = request->first == INT_MIN ? lowest : request->first;
    int64_t last = request->last < highest ? request->last : highest;
    if (first < lowest)
        first += (lowest - first + request->step - 1) / request->step * request->step;
    if (first > last)
        return trc_fail(error, TRC_INVALID,
                        "There are no slices from %d to %d. Choose from %.0f to %.0f.",
                        request->first, request->last, (double)lowest, (double)highest);
    job->first_slice = (int)(first - lowest);
    job->slice_count = (int)((last - first) / request->step + 1);
    return TRC_OK;
}

/* Divides the slices among the MPI ranks, and fetches the voxels of this rank's slices. Each rank
 * takes whole slices, so that no line or region is ever split. */
static trc_status distribute_slices(trc_contourer *job, trc_error *error)
{
    trc_volume whole = job->request.volume;
    if (!whole.ranks)
        return TRC_OK;
    int64_t ranks = whole.ranks->count, all = job->slice_count, ends[2];
    for (int i = 0; i < 2; i++)
        ends[i] = (all * (whole.ranks->rank + i) + ranks - 1) / ranks;
    int axis = job->request.axis, step = job->request.step;
    trc_box wanted = {0};
    job->slice_count = (int)(ends[1] - ends[0]);
    if (job->slice_count) {
        wanted = trc_box_of_size(whole.size);
        wanted.low[axis] = job->first_slice += (int)ends[0] * step;
        wanted.high[axis] = job->first_slice + (job->slice_count - 1) * step + 1;
    }
    return trc_exchange_halo(&whole, wanted, &job->fetched_slices, &job->request.volume, error);
}

static void find_geometry(trc_contourer *job)
{
    const trc_volume *volume = &job->request.volume;
    int across = job->request.axis;
    const int axes[4] = {across == 0, across == 2 ? 1 : 2, across, 3};
    trc_box held = trc_volume_held(volume);
    size_t row_step = held.high[0] - held.low[0];
    const size_t steps[3] = {1, row_step, row_step * (held.high[1] - held.low[1])};
    for (int i = 0; i < 4; i++)
        for (int row = 0; row < 3; row++)
            job->to_world[i][row] = volume->index_to_world.m[row][axes[i]];
    for (int i = 0; i < 3; i++)
        job->steps[i] = steps[axes[i]];
    job->width = volume->size[axes[0]];
    job->height = volume->size[axes[1]];
    double normal[3];
    trc_cross(job->to_world[0], job->to_world[1], normal);
    job->reverse_winding = trc_dot(normal, job->to_world[2]) < 0;
    job->metric[0] = trc_volume_spacing(volume, axes[0]);
    job->metric[1] = trc_dot(job->to_world[0], job->to_world[1]) / job->metric[0];
    job->metric[2] = trc_normalize(normal) / job->metric[0];
    job->thickness = fabs(trc_dot(normal, job->to_world[2])) * job->request.step;
}

trc_status trc_contourer_plan(trc_contourer *job, const trc_contour_request *request,
                              trc_error *error)
{
    trc_contour_mode mode = request->mode;
    TRC_TRY(trc_volume_check_within(&request->volume, TRC_MAX_SLICE_SIDE, error));
    if ((unsigned)mode > TRC_CONTOUR_LABELS)
        return trc_fail(error, TRC_INVALID, "There is no mode %d. Choose one from the list.",
                        (int)mode);
    job->request = *request;
    job->open_top = true;
    job->mask.used = false;
    job->level_count = 1;
    TRC_TRY(choose_slices(job, error));
    TRC_TRY(mode == TRC_CONTOUR_LABELS ? TRC_OK : choose_levels(job, error));
    TRC_TRY(distribute_slices(job, error));
    find_geometry(job);
    job->multi_valued =
        mode == TRC_CONTOUR_LABELS || (mode == TRC_CONTOUR_BANDS && job->level_count > 1);
    job->needs_segments = mode == TRC_CONTOUR_LINES || request->measure;
    job->needs_loops = (mode == TRC_CONTOUR_LINES && request->join_lines) || request->measure;
    job->layers_per_slice = job->multi_valued ? 1 : job->level_count;
    /* The strips depend only on the image's size, so that any number of threads gives the output in
     * the same order. */
    int rows = STRIP_SAMPLES / job->width;
    rows = rows < MIN_STRIP_ROWS ? MIN_STRIP_ROWS : rows;
    job->strip_rows = rows < TRC_MAX_STRIP_ROWS ? rows : TRC_MAX_STRIP_ROWS;
    job->strip_count = job->width > 1 ? (job->height - 2 + job->strip_rows) / job->strip_rows : 0;
    if ((double)job->slice_count * job->layers_per_slice * fmax(job->strip_count, 1) > 1 << 24)
        return trc_fail(error, TRC_TOO_LARGE,
                        "There are too many values for so many slices. Choose fewer of either.");
    return trc_simd_choose(&job->simd, error);
}
