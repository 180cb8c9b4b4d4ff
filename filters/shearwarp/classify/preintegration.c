#include "shearwarp/classify/preintegration.h"

#include <math.h>

enum { FEWEST_BINS = 256, MOST_BINS = 1 << 20 };

typedef struct binning {
    double first, width; /* the value in the middle of bin 0, and the step to the next */
    int count;
} binning;

/* The widest bin across which `curve` changes by no more than 1/128: of the whole scale for
 * colours, and of its own level for opacities, since faint ones add up along a ray. */
static double finest_detail(const trc_curve *curve, bool relative)
{
    const trc_knot *knots = curve->knots.data;
    double width = INFINITY;
    for (int i = 1; i < curve->count; i++)
        for (int channel = 0; channel < 3; channel++) {
            double from = knots[i - 1].amounts[channel], to = knots[i].amounts[channel];
            double change = fabs(to - from) / (relative ? fmax(fmax(from, to), 0.02) : 1);
            if (change > 0)
                width = fmin(width, (knots[i].value - knots[i - 1].value) / change / 128);
        }
    return width;
}

static double end_value(const trc_curve *curve, bool last)
{
    return ((const trc_knot *)curve->knots.data)[last ? curve->count - 1 : 0].value;
}

/* As few bins as the maps allow, so that the table stays in cache. */
static binning choose_bins(const trc_transfer *transfer, const trc_voxels *voxels)
{
    /* Outliers far beyond the maps must not use up the bins. */
    double low = fmin(end_value(&transfer->opacity, false), end_value(&transfer->color, false));
    double high = fmax(end_value(&transfer->opacity, true), end_value(&transfer->color, true));
    double margin = high > low ? 16 * (high - low) : INFINITY;
    trc_value_range range = voxels->range;
    low = fmin(fmax(low - margin, range.lowest), range.highest);
    high = fmax(fmin(high + margin, range.highest), range.lowest);
    double half_span = high / 2 - low / 2;
    if (!(half_span > 1e-250))
        return (binning){low, voxels->scale, 1};

    double width =
        fmin(finest_detail(&transfer->opacity, true), finest_detail(&transfer->color, false));
    width = fmin(width, half_span / (FEWEST_BINS / 2.0));
    if (range.whole_numbers) {
        /* A step in a map needs no bins much finer than the data. */
        width = fmax(width, fmin(0.25, half_span / 2048));
        width = transfer->nearest ? fmin(width, 1) : width;
        low = floor(low);
    }
    /* With a power of two, whole numbers are in the middle of their bins. */
    width = exp2(ilogb(fmax(width, half_span / (MOST_BINS / 4.0))));
    return (binning){low, width, (int)ceil(2 * (half_span / width)) + 2};
}

static double bin_value(binning bins, int bin)
{
    return fma(bin, bins.width, bins.first);
}

static double bin_weight(const trc_transfer *transfer, double value, int *cursor)
{
    double opacity = trc_curve_evaluate(&transfer->opacity, value, cursor).amounts[0];
    if (transfer->blend != TRC_BLEND_COMPOSITE || opacity == 0)
        return opacity;
    return -log1p(-fmin(opacity, 1 - 1e-6));
}

static bool hides_lower_values(const trc_transfer *transfer)
{
    return transfer->blend == TRC_BLEND_MAXIMUM || transfer->blend == TRC_BLEND_AVERAGE;
}

static bool hides_higher_values(const trc_transfer *transfer)
{
    return transfer->blend == TRC_BLEND_MINIMUM || transfer->blend == TRC_BLEND_AVERAGE;
}

/* Around the bins that weigh more than `least`, and those whose values could hide them. */
static trc_bin_interval find_heavy_bins(const trc_transfer *transfer, double least)
{
    const trc_transfer_sums *sums = transfer->sums.data;
    double limit = least / transfer->weight_unit;
    int first = 0, end = transfer->bins;
    while (first < end && sums[first + 1].weight - sums[first].weight <= limit)
        first++;
    while (end > first && sums[end].weight - sums[end - 1].weight <= limit)
        end--;
    if (first == end)
        return (trc_bin_interval){INFINITY, -INFINITY};
    return (trc_bin_interval){
        first == 0 || hides_higher_values(transfer) ? -INFINITY : (float)first,
        end == transfer->bins || hides_lower_values(transfer) ? INFINITY : (float)end};
}

static void fill_sums(trc_transfer *transfer, binning bins)
{
    double total = 0;
    for (int bin = 0, cursor = 0; bin <= bins.count; bin++)
        total += bin_weight(transfer, bin_value(bins, bin), &cursor);
    transfer->weight_unit = fmax(total, 1e-20) / 2e9;

    trc_transfer_sums *sums = transfer->sums.data;
    double exact[4] = {0};
    sums[0] = (trc_transfer_sums){0};
    for (int bin = 0, opacity_cursor = 0, color_cursor = 0; bin <= bins.count; bin++) {
        double value = bin_value(bins, bin);
        double weight = bin_weight(transfer, value, &opacity_cursor) / transfer->weight_unit;
        trc_knot color = trc_curve_evaluate(&transfer->color, value, &color_cursor);
        for (int channel = 0; channel < 3; channel++) {
            exact[channel] += weight * color.amounts[channel];
            sums[bin + 1].weighted_color[channel] = (int32_t)exact[channel];
        }
        exact[3] += weight;
        sums[bin + 1].weight = (int32_t)exact[3];
    }
}

static trc_status rebuild_sums(trc_transfer *transfer, const trc_voxels *voxels, trc_error *error)
{
    binning bins = choose_bins(transfer, voxels);
    TRC_TRY(trc_buffer_reserve(&transfer->sums, bins.count + 2, sizeof(trc_transfer_sums),
                               "the maps", error));
    transfer->bins = bins.count;
    transfer->bin_scale = fmin(voxels->scale / bins.width, 1e30);
    transfer->bin_offset = voxels->offset / bins.width - bins.first / bins.width + 0.5;
    fill_sums(transfer, bins);
    transfer->visible = find_heavy_bins(transfer, 0);
    transfer->dense = find_heavy_bins(transfer, transfer->dense_weight);
    return TRC_OK;
}

static trc_status rebuild_gradient_factors(trc_transfer *transfer, const trc_voxels *voxels,
                                           trc_error *error)
{
    TRC_TRY(trc_buffer_reserve(&transfer->gradient_factors, TRC_GRADIENT_FACTORS, sizeof(float),
                               "the maps", error));
    const trc_curve *curve = &transfer->gradient_opacity;
    double width = fmax(end_value(curve, true), 1e-30) / (TRC_GRADIENT_BINS - 1);
    transfer->gradient_scale = fmin(voxels->scale / transfer->bin_scale / width, 1e30);
    for (int bin = 0, cursor = 0; bin < TRC_GRADIENT_FACTORS; bin++)
        ((float *)transfer->gradient_factors.data)[bin] =
            (float)trc_curve_evaluate(curve, bin * width, &cursor).amounts[0];
    return TRC_OK;
}

trc_status trc_transfer_update(trc_transfer *transfer, const trc_voxels *voxels,
                               const trc_shearwarp_view *view, bool *rebuilt, trc_error *error)
{
    const double faint_optical_depth = 0.06;
    double dense_weight =
        view->blend == TRC_BLEND_COMPOSITE
            ? faint_optical_depth * view->opacity_unit_distance / voxels->longest_side
            : 0;
    *rebuilt = !transfer->current || transfer->blend != view->blend ||
               transfer->nearest != view->nearest || transfer->dense_weight != dense_weight;
    transfer->dense_weight = dense_weight;
    transfer->current = false;
    transfer->blend = view->blend;
    transfer->nearest = view->nearest;
    if (view->opacity.count == 0 || view->color.count == 0)
        return trc_fail(error, TRC_INVALID, "The opacity and colour maps each need a point.");
    bool gradient_changed = false;
    TRC_TRY(trc_curve_update(&transfer->opacity, view->opacity, 1, "opacity", rebuilt, error));
    TRC_TRY(trc_curve_update(&transfer->color, view->color, 3, "colour", rebuilt, error));
    TRC_TRY(trc_curve_update(&transfer->gradient_opacity, view->gradient_opacity, 1,
                             "gradient opacity", &gradient_changed, error));
    if (*rebuilt)
        TRC_TRY(rebuild_sums(transfer, voxels, error));
    if ((*rebuilt || gradient_changed) && transfer->gradient_opacity.count > 0)
        TRC_TRY(rebuild_gradient_factors(transfer, voxels, error));
    transfer->current = true;
    return TRC_OK;
}

static int bin_of(const trc_transfer *transfer, float stored)
{
    double bin = stored * transfer->bin_scale + transfer->bin_offset;
    return bin < 0 ? 0 : bin < transfer->bins ? (int)bin : transfer->bins - 1;
}

bool trc_transfer_shows(const trc_transfer *transfer, float lowest, float highest)
{
    if (lowest > highest)
        return false;
    const trc_transfer_sums *sums = transfer->sums.data;
    int first = hides_lower_values(transfer) ? 0 : bin_of(transfer, lowest);
    int last = hides_higher_values(transfer) ? transfer->bins - 1 : bin_of(transfer, highest);
    return sums[last + 1].weight > sums[first].weight;
}

void trc_transfer_free(trc_transfer *transfer)
{
    trc_buffer_free(&transfer->opacity.knots);
    trc_buffer_free(&transfer->color.knots);
    trc_buffer_free(&transfer->gradient_opacity.knots);
    trc_buffer_free(&transfer->sums);
    trc_buffer_free(&transfer->gradient_factors);
}
