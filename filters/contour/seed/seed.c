/* Finds the region around the seed point. Then it rewrites that slice so that its only contour is
 * the region's outline, which the usual stages trace and measure. */
#include "contour/seed/seed.h"

#include "contour/plan/plan.h"
#include "contour/seed/organ.h"

#include <math.h>

static trc_status check(const trc_contour_request *request, trc_error *error)
{
    if (request->value_count < 0 || request->value_count > 2 ||
        !trc_all_finite(request->values, request->value_count))
        return trc_fail(error, TRC_INVALID,
                        "A region takes a lowest and perhaps a highest value, or none.");
    if (!request->value_count && (!(request->tolerance >= 0 && request->tolerance <= 1) ||
                                  !trc_all_finite(request->window, 2)))
        return trc_fail(error, TRC_INVALID,
                        "The tolerance has to be from 0 to 1, and the window finite.");
    return trc_volume_check_within(&request->volume, TRC_MAX_SLICE_SIDE, error);
}

/* Selects the samples that connect to the seed and lie within the one or two given limits. */
static void take_values_between(trc_organ_search *search, const double *values, int count)
{
    search->limits[0] = fmin(values[0], values[count - 1]);
    search->limits[1] = count == 2 ? fmax(values[0], values[1]) : INFINITY;
    for (size_t i = 0; i < search->grid.count; i++)
        search->inside[i] =
            search->values[i] >= search->limits[0] && search->values[i] <= search->limits[1];
    trc_slice_keep_connected(&search->grid, search->inside, search->seed);
}

/* Sets up and runs the search for an organ, which finds its own limits. A CT whose spacing cannot
 * be millimetres is treated like any other image. */
static trc_status find_organ(trc_organ_search *search, const trc_contour_request *request,
                             trc_value_range range, trc_error *error)
{
    bool given = request->window[0] < request->window[1];
    search->window[0] = given ? request->window[0] : range.lowest;
    search->window[1] = given ? request->window[1] : range.highest;
    search->tolerance = request->tolerance;
    const int axes[2] = {request->axis == 0, request->axis == 2 ? 1 : 2};
    double spacing[2];
    for (int i = 0; i < 2; i++) {
        spacing[i] = trc_volume_spacing(&request->volume, axes[i]);
        search->hounsfield &= spacing[i] > 1e-2 && spacing[i] < 1e2;
    }
    double unit = search->hounsfield ? 1 : fmin(spacing[0], spacing[1]);
    for (int i = 0; i < 2; i++)
        search->grid.spacing[i] = fmin(spacing[i] / unit, 1e2);
    return trc_find_organ(search, error);
}

/* Copies the slice through the seed to every rank, and points `request` and `search` at the
 * copy. */
static trc_status take_slice(trc_contourer *job, trc_contour_request *request,
                             trc_organ_search *search, trc_error *error)
{
    trc_volume *volume = &request->volume;
    trc_matrix to_index;
    double index[3];
    (void)trc_matrix_invert(&volume->index_to_world, &to_index);
    trc_matrix_apply(&to_index, request->seed, index);
    for (int i = 0; i < 3; i++)
        if (!(index[i] > -0.501 && index[i] < volume->size[i] - 0.499))
            return trc_fail(error, TRC_INVALID,
                            "The seed point lies outside the image. Move it onto a slice.");
        else
            index[i] = fmin(fmax(round(index[i]), 0), volume->size[i] - 1);
    int axis = request->axis;
    trc_box slice = trc_box_of_size(volume->size);
    slice.high[axis] = (slice.low[axis] = (int)index[axis]) + 1;
    size_t count = trc_box_count(slice);
    if (count > TRC_MAX_CONTOUR_CELLS)
        return trc_fail(error, TRC_TOO_LARGE, "The slice has over %d samples. Extract a subset.",
                        TRC_MAX_CONTOUR_CELLS);
    TRC_TRY(trc_buffer_reserve(&job->seed_slice, count, sizeof(double) + sizeof(uint32_t) + 1,
                               "the slice", error));
    double *values = job->seed_slice.data;
    search->grid = (trc_slice_grid){{volume->size[axis == 0], volume->size[axis == 2 ? 1 : 2]},
                                    .count = count,
                                    .queue = (uint32_t *)(values + count)};
    search->values = values;
    search->seed = trc_box_index(slice, (int[]){(int)index[0], (int)index[1], (int)index[2]});
    search->inside = (uint8_t *)(search->grid.queue + count);
    int width = slice.high[0] - slice.low[0];
    trc_box rows = slice;
    rows.high[0] = rows.low[0] + 1;
    TRC_FOR_BOX (at, rows)
        trc_volume_read_span(volume, at, width, values + trc_box_index(slice, at));
    trc_volume_complete(volume, values, count);

    trc_volume flat = trc_volume_default(values, TRC_FLOAT64, volume->size);
    flat.size[axis] = 1;
    flat.index_to_world = volume->index_to_world;
    for (int row = 0; row < 3; row++)
        flat.index_to_world.m[row][3] += index[axis] * flat.index_to_world.m[row][axis];
    flat.ranks = volume->ranks;
    flat.held = trc_box_of_size(flat.size);
    *volume = flat;
    request->first = request->last = request->numbers[axis] += slice.low[axis];
    request->step = 1;
    return TRC_OK;
}

/* Replaces the slice by a field that crosses `level` only on the region's outline. Each sample
 * becomes `level` plus or minus its distance from the nearer limit: plus inside the region, and
 * minus outside. Where the region's border does not follow the limits, a typical distance is used,
 * so that the outline runs about halfway between samples. */
static void make_outline_field(const trc_organ_search *search, trc_value_range range, double level,
                               bool by_limits, double *values)
{
    double low = search->limits[0] <= range.lowest ? -INFINITY : search->limits[0],
           high = search->limits[1] >= range.highest ? INFINITY : search->limits[1];
    double most = range.highest - range.lowest + 1 + fabs(level), least = 1e-9 * most;
    double typical = (fmin(high, range.highest) - fmax(low, range.lowest)) / 4;
    for (size_t i = 0; i < search->grid.count; i++) {
        double within = fmin(fmin(values[i] - low, high - values[i]), most);
        double distance = by_limits || (within >= 0) == search->inside[i] ? fabs(within) : typical;
        if (!isnan(values[i]))
            values[i] = level + (search->inside[i] ? 1 : -1) * fmax(distance, least);
    }
}

static double mean_inside(const trc_organ_search *search)
{
    double sum = 0, count = 0;
    for (size_t i = 0; i < search->grid.count; i++)
        if (search->inside[i] && !isnan(search->values[i]))
            sum += search->values[i], count++;
    return sum / count;
}

trc_status trc_isolate_region(trc_contourer *job, trc_contour_request *request,
                              trc_seeded_region *region, trc_error *error)
{
    trc_organ_search search = {0};
    TRC_TRY(check(request, error));
    TRC_TRY(trc_contour_choose_axis(request, error));
    search.hounsfield =
        !request->value_count &&
        trc_profile_scan(&request->volume, request->modality).modality == TRC_MODALITY_CT;
    trc_status status = take_slice(job, request, &search, error);
    if (!search.values)
        return status;
    trc_value_range range = trc_volume_range(&request->volume);
    if (!isfinite(search.values[search.seed]))
        return trc_fail(error, TRC_INVALID, "There is no value at the seed point. Move it.");
    if (request->value_count)
        take_values_between(&search, request->values, request->value_count);
    else
        TRC_TRY(find_organ(&search, request, range, error));
    *region = (trc_seeded_region){
        {fmax(search.limits[0], range.lowest), fmin(search.limits[1], range.highest)},
        mean_inside(&search)};
    make_outline_field(&search, range, region->limits[0], request->value_count > 0,
                       job->seed_slice.data);
    request->mode = TRC_CONTOUR_LINES;
    request->values = region->limits;
    request->value_count = 1;
    return TRC_OK;
}
