/* Judges and refines the border of a grown region. Lengths are millimetres in a CT, and samples in
 * any other image. */
#include "contour/seed/growth.h"

#define EDGE_WIDTH 3.0    /* how far to each side of the border an edge is looked for */
#define MAX_SHIFT 2.0     /* how far the border may move towards the middle of its edge */
#define WIDEST_CLEFT 24.0 /* the widest gap that a vessel or a streak cuts into an organ */
#define LARGEST_HOLE 0.2  /* the largest hole to fill, as a fraction of the region's area */
#define FULL_CONTRAST 60  /* HU. Higher steps count as this, so a few cannot dominate. */

/* Returns whether the step from the value `within` to the value `beyond`, over a distance `width`,
 * is an edge. It has to leave the band, and be steeper than an even slope from the region's centre
 * would be. */
static bool is_edge(const trc_region_growth *g, double within, double beyond, double width)
{
    double margin = fmin(g->median - g->band[0], g->band[1] - g->median);
    double step =
        fabs(trc_clamp_to_window(g->search, beyond) - trc_clamp_to_window(g->search, within));
    double least = margin * fmin(fmax(1.5 * width / g->thickness, 0.4), 0.8);
    return (beyond < g->band[0] || beyond > g->band[1]) && step >= least;
}

/* Adds one place on the border to `sums`. It examines the profile of values across the border, a
 * few samples each way from sample `inner` along `direction`. */
static void add_border_profile(const trc_region_growth *g, size_t inner, int direction,
                               trc_organ_border *sums)
{
    const trc_organ_search *s = g->search;
    const int reach = (int)fmin(fmax(round(EDGE_WIDTH / g->grid->spacing[direction / 2]), 2), 8);
    ptrdiff_t next = trc_sample_beside(g->grid, inner, direction, 1);
    sums->length++;
    if (next < 0 || !isfinite(g->smooth[next]))
        return;
    ptrdiff_t before = trc_sample_beside(g->grid, inner, direction, -reach / 2),
              after = trc_sample_beside(g->grid, inner, direction, 1 + reach / 2);
    if (before >= 0 && after >= 0)
        sums->contrast += fmin(fabs(g->smooth[before] - g->smooth[after]), FULL_CONTRAST);

    bool rises = g->smooth[next] > fmin(g->band[1], fmax(g->median, g->smooth[inner]));
    double (*outwards)(double, double) = rises ? fmax : fmin;
    double (*inwards)(double, double) = rises ? fmin : fmax;
    double within = s->values[inner], beyond = within, smooth_within = g->smooth[inner],
           smooth_beyond = smooth_within;
    for (int steps = 1; steps <= reach; steps++) {
        ptrdiff_t in = trc_sample_beside(g->grid, inner, direction, -steps),
                  out = trc_sample_beside(g->grid, inner, direction, steps);
        if (in >= 0 && s->inside[in]) {
            within = inwards(within, s->values[in]);
            smooth_within = inwards(smooth_within, g->smooth[in]);
        }
        if (out >= 0) {
            beyond = outwards(beyond, s->values[out]);
            smooth_beyond = outwards(smooth_beyond, g->smooth[out]);
        }
    }
    if (is_edge(g, smooth_within, smooth_beyond, 2 * reach * g->grid->spacing[direction / 2])) {
        sums->edges[rises]++;
        sums->halfway[rises] +=
            (trc_clamp_to_window(s, within) + trc_clamp_to_window(s, beyond)) / 2;
    }
}

trc_organ_border trc_measure_organ_border(const trc_region_growth *g)
{
    trc_organ_border sums = {0};
    for (size_t i = 0; i < 4 * g->sample_count; i++) {
        size_t inner = g->grid->queue[i / 4];
        ptrdiff_t outer = trc_sample_beside(g->grid, inner, (int)(i % 4), 1);
        if (outer < 0 || !g->search->inside[outer])
            add_border_profile(g, inner, (int)(i % 4), &sums);
    }
    return sums;
}

void trc_centre_border_on_edges(trc_region_growth *g, trc_organ_border border)
{
    trc_organ_search *s = g->search;
    for (int side = 0; side < 2; side++)
        s->limits[side] =
            border.edges[side] ? border.halfway[side] / border.edges[side] : g->band[side];
    s->limits[0] = fmin(s->limits[0], g->median), s->limits[1] = fmax(s->limits[1], g->median);
    double reach = fmax(MAX_SHIFT, 1.01 * trc_coarser_spacing(g->grid));
    float *to_inside = g->distances[0], *to_outside = g->distances[1];
    trc_slice_distance_transform(g->grid, s->inside, 1, to_inside, g->row);
    trc_slice_distance_transform(g->grid, s->inside, 0, to_outside, g->row);
    for (size_t i = 0; i < g->grid->count; i++) {
        bool within = (s->values[i] >= s->limits[0]) & (s->values[i] <= s->limits[1]);
        s->inside[i] = (to_outside[i] > reach) | ((to_inside[i] <= reach) & within);
    }
    s->inside[g->centre] = true;
    g->sample_count = trc_slice_keep_connected(g->grid, s->inside, g->centre);
}

void trc_close_organ(const trc_region_growth *g)
{
    const trc_slice_grid *grid = g->grid;
    uint8_t *inside = g->search->inside, *dilated = g->scratch;
    double radius = fmin(g->thickness, WIDEST_CLEFT / 2);
    trc_slice_distance_transform(grid, inside, 1, g->distances[0], g->row);
    /* The dilation leaves out the slice's outermost samples. Otherwise it would close the gap
     * between the region and the slice's edge. */
    for (int y = 0, i = 0; y < grid->size[1]; y++)
        for (int x = 0; x < grid->size[0]; x++, i++)
            dilated[i] = g->distances[0][i] <= radius && x > 0 && y > 0 && x < grid->size[0] - 1 &&
                         y < grid->size[1] - 1;
    trc_slice_distance_transform(grid, dilated, 0, g->distances[0], g->row);
    for (size_t i = 0; i < grid->count; i++)
        inside[i] |= g->distances[0][i] > radius + trc_coarser_spacing(grid) / 2;
    trc_slice_keep_connected(grid, inside, g->centre);
    trc_slice_fill_holes(grid, inside, LARGEST_HOLE * (double)g->sample_count);
}
