#include "shearwarp/classify/preintegration.h"

#include <math.h>

enum { MIN_BINS = 256, MAX_BINS = 1 << 20 };

typedef struct binning {
    double first, width; /* the value in the middle of bin 0, and the step to the next */
    int count;
} binning;

/* Returns the widest bin across which `function` changes by at most 1/128. For colours that is
 * 1/128 of the full scale. For opacities it is `relative` to their own level, because faint
 * opacities add up along a ray. */
static double finest_detail(const trc_transfer_function *function, bool relative)
{
    const trc_transfer_point *points = function->points.data;
    double width = INFINITY;
    for (int i = 1; i < function->count; i++)
        for (int channel = 0; channel < 3; channel++) {
            double from = points[i - 1].amounts[channel], to = points[i].amounts[channel];
            double change = fabs(to - from) / (relative ? fmax(fmax(from, to), 0.02) : 1);
            if (change > 0)
                width = fmin(width, (points[i].value - points[i - 1].value) / change / 128);
        }
    return width;
}

static double end_value(const trc_transfer_function *function, bool last)
{
    return ((const trc_transfer_point *)function->points.data)[last ? function->count - 1 : 0]
        .value;
}

/* Chooses as few bins as the transfer functions allow, so that the table stays in the cache. */
static binning choose_bins(const trc_preintegration *table, const trc_voxels *voxels)
{
    /* Outliers far beyond the transfer functions' points must not use up the bins. */
    double low = fmin(end_value(&table->opacity, false), end_value(&table->color, false));
    double high = fmax(end_value(&table->opacity, true), end_value(&table->color, true));
    double margin = high > low ? 16 * (high - low) : INFINITY;
    trc_value_range range = voxels->range;
    low = fmin(fmax(low - margin, range.lowest), range.highest);
    high = fmax(fmin(high + margin, range.highest), range.lowest);
    double half_span = high / 2 - low / 2;
    if (!(half_span > 1e-250))
        return (binning){low, voxels->scale, 1};

    double width = fmin(finest_detail(&table->opacity, true), finest_detail(&table->color, false));
    width = fmin(width, half_span / (MIN_BINS / 2.0));
    if (range.whole_numbers) {
        /* Even a step in a transfer function needs no bins much finer than the data. */
        width = fmax(width, fmin(0.25, half_span / 2048));
        width = table->nearest ? fmin(width, 1) : width;
        low = floor(low);
    }
    /* A width that is a power of two puts whole numbers in the middle of their bins. */
    width = exp2(ilogb(fmax(width, half_span / (MAX_BINS / 4.0))));
    return (binning){low, width, (int)ceil(2 * (half_span / width)) + 2};
}

static double bin_value(binning bins, int bin)
{
    return fma(bin, bins.width, bins.first);
}

static double bin_weight(const trc_preintegration *table, double value, int *cursor)
{
    double opacity = trc_transfer_function_evaluate(&table->opacity, value, cursor).amounts[0];
    if (table->blend != TRC_BLEND_COMPOSITE || opacity == 0)
        return opacity;
    return -log1p(-fmin(opacity, 1 - 1e-6));
}

/* Returns the interval around the bins that weigh more than `least`. For a projection, it includes
 * the values that could displace those. */
static trc_bin_interval find_heavy_bins(const trc_preintegration *table, double least)
{
    const trc_prefix_sums *sums = table->sums.data;
    double limit = least / table->weight_unit;
    int first = 0, end = table->bins;
    while (first < end && sums[first + 1].weight - sums[first].weight <= limit)
        first++;
    while (end > first && sums[end].weight - sums[end - 1].weight <= limit)
        end--;
    if (first == end)
        return (trc_bin_interval){INFINITY, -INFINITY};
    return (trc_bin_interval){
        first == 0 || trc_hides_higher_values(table) ? -INFINITY : (float)first,
        end == table->bins || trc_hides_lower_values(table) ? INFINITY : (float)end};
}

static void fill_sums(trc_preintegration *table, binning bins)
{
    double total = 0;
    for (int bin = 0, cursor = 0; bin <= bins.count; bin++)
        total += bin_weight(table, bin_value(bins, bin), &cursor);
    /* Scale the weights so that their total just fits in an int32_t. */
    table->weight_unit = fmax(total, 1e-20) / 2e9;

    trc_prefix_sums *sums = table->sums.data;
    double exact[4] = {0};
    sums[0] = (trc_prefix_sums){0};
    for (int bin = 0, opacity_cursor = 0, color_cursor = 0; bin <= bins.count; bin++) {
        double value = bin_value(bins, bin);
        double weight = bin_weight(table, value, &opacity_cursor) / table->weight_unit;
        trc_transfer_point color =
            trc_transfer_function_evaluate(&table->color, value, &color_cursor);
        for (int channel = 0; channel < 3; channel++) {
            exact[channel] += weight * color.amounts[channel];
            sums[bin + 1].weighted_color[channel] = (int32_t)exact[channel];
        }
        exact[3] += weight;
        sums[bin + 1].weight = (int32_t)exact[3];
    }
}

static trc_status rebuild_sums(trc_preintegration *table, const trc_voxels *voxels,
                               trc_error *error)
{
    binning bins = choose_bins(table, voxels);
    TRC_TRY(trc_buffer_reserve(&table->sums, bins.count + 2, sizeof(trc_prefix_sums), "the maps",
                               error));
    table->bins = bins.count;
    table->bin_scale = fmin(voxels->scale / bins.width, 1e30);
    table->bin_offset = voxels->offset / bins.width - bins.first / bins.width + 0.5;
    fill_sums(table, bins);
    table->visible = find_heavy_bins(table, 0);
    table->dense = find_heavy_bins(table, table->dense_weight);
    return TRC_OK;
}

static trc_status rebuild_gradient_factors(trc_preintegration *table, const trc_voxels *voxels,
                                           trc_error *error)
{
    TRC_TRY(trc_buffer_reserve(&table->gradient_factors, TRC_GRADIENT_FACTORS, sizeof(float),
                               "the maps", error));
    const trc_transfer_function *function = &table->gradient_opacity;
    double width = fmax(end_value(function, true), 1e-30) / (TRC_GRADIENT_BINS - 1);
    table->gradient_scale = fmin(voxels->scale / table->bin_scale / width, 1e30);
    for (int bin = 0, cursor = 0; bin < TRC_GRADIENT_FACTORS; bin++)
        ((float *)table->gradient_factors.data)[bin] =
            (float)trc_transfer_function_evaluate(function, bin * width, &cursor).amounts[0];
    return TRC_OK;
}

trc_status trc_preintegration_update(trc_preintegration *table, const trc_voxels *voxels,
                                     const trc_shearwarp_view *view, bool *rebuilt,
                                     trc_error *error)
{
    const double faint_optical_depth = 0.06;
    double dense_weight =
        view->blend == TRC_BLEND_COMPOSITE
            ? faint_optical_depth * view->opacity_unit_distance / voxels->longest_side
            : 0;
    *rebuilt = !table->current || table->blend != view->blend || table->nearest != view->nearest ||
               table->dense_weight != dense_weight;
    table->dense_weight = dense_weight;
    table->current = false;
    table->blend = view->blend;
    table->nearest = view->nearest;
    if (view->opacity.count == 0 || view->color.count == 0)
        return trc_fail(error, TRC_INVALID, "The opacity and colour maps each need a point.");
    bool gradient_changed = false;
    TRC_TRY(
        trc_transfer_function_update(&table->opacity, view->opacity, 1, "opacity", rebuilt, error));
    TRC_TRY(trc_transfer_function_update(&table->color, view->color, 3, "colour", rebuilt, error));
    TRC_TRY(trc_transfer_function_update(&table->gradient_opacity, view->gradient_opacity, 1,
                                         "gradient opacity", &gradient_changed, error));
    *rebuilt |= gradient_changed;
    if (*rebuilt)
        TRC_TRY(rebuild_sums(table, voxels, error));
    if (*rebuilt && table->gradient_opacity.count > 0)
        TRC_TRY(rebuild_gradient_factors(table, voxels, error));
    table->current = true;
    return TRC_OK;
}

void trc_preintegration_free(trc_preintegration *table)
{
    trc_buffer_free(&table->opacity.points);
    trc_buffer_free(&table->color.points);
    trc_buffer_free(&table->gradient_opacity.points);
    trc_buffer_free(&table->sums);
    trc_buffer_free(&table->gradient_factors);
}
