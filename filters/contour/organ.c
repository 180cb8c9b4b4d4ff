/* Organs touch neighbours with the same values, so values alone cannot outline one. The stages:
 *
 *   1. Smooth the slice, and take the samples in a band of values around the seed's.
 *   2. Cut that at its necks, where it is much thinner than at the seed.
 *   3. Do both again with the values of all that was found, in place of the seed's.
 *   4. Give up unless most of the border is an edge.
 *   5. Move the border to the middle of its edges, and in a CT close it over vessels.
 */
#include "base/buffer.h"
#include "base/statistics.h"
#include "contour/growth.h"

#include <string.h>

/* Hounsfield values. The margins are those at the usual tolerance. */
#define USUAL_TOLERANCE 0.25
#define FAT (-100.0)
#define MOST_OF_GAS (-400.0)
#define GAS_WALL (-200.0)
#define LEAST_OF_MARROW 170.0 /* What is denser takes in all that is denser still. */
#define BONE_WALL 200.0
#define ORGAN_MARGIN 12.0
#define VESSEL_MARGIN 80.0
#define FAT_MARGIN 40.0

#define NEAR_SEED 6.0 /* mm */
#define SPECK 20.0    /* mm². A smaller hole in a band is noise. */

/* In a CT, organs are parted by thin lines of fat, and have vessels that are brighter than they. */
typedef enum band_width {
    NARROW, /* leaves the vessels out, to find a lesion that is darker than its organ */
    USUAL,
    WIDE /* takes in a part of the organ that lies in the shadow of a bone or an arm */
} band_width;

/* A binomial filter along each axis, about a millimetre wide. What is not finite stays so. */
static void smooth_slice(const trc_growth *g)
{
    const trc_plane_grid *grid = g->grid;
    memcpy(g->smooth, g->search->values, grid->count * sizeof *g->smooth);
    for (int axis = 0; g->search->hounsfield && axis < 2; axis++) {
        size_t step = axis ? grid->size[0] : 1, last = grid->size[axis] - 1;
        int passes = (int)fmin(round(2 / (grid->spacing[axis] * grid->spacing[axis])), 8);
        for (int pass = 0; pass < passes; pass++)
            for (size_t y = 0, i = 0; y < (size_t)grid->size[1]; y++)
                for (size_t x = 0; x < (size_t)grid->size[0]; x++, i++) {
                    size_t along = axis ? y : x;
                    double own = g->smooth[i], *before = &g->row[axis ? x : 0];
                    double sum = (along ? *before : own) + g->smooth[i + (along < last) * step];
                    *before = own;
                    g->smooth[i] = isfinite(sum) ? own / 2 + sum / 4 : own;
                }
    }
}

/* The samples that lie within `radius` of the seed along both axes. */
static trc_box around_seed(const trc_growth *g, double radius)
{
    const trc_plane_grid *grid = g->grid;
    const int at[2] = {(int)(g->search->seed % grid->size[0]),
                       (int)(g->search->seed / grid->size[0])};
    trc_box box = {{0, 0, 0}, {1, 1, 1}};
    for (int axis = 0; axis < 2; axis++) {
        int reach = (int)fmin(fmax(round(radius / grid->spacing[axis]), 1), 20);
        box.low[axis] = at[axis] - reach, box.high[axis] = at[axis] + reach + 1;
    }
    return trc_box_intersect(box, (trc_box){{0, 0, 0}, {grid->size[0], grid->size[1], 1}});
}

/* Takes the median and the spread of some of the first `count` samples in the queue. */
static void measure_level(trc_growth *g, size_t count)
{
    enum { MOST = 1024 };
    double values[MOST];
    size_t kept = 0;
    for (size_t i = 0; i < count; i += count / MOST + 1)
        if (isfinite(g->smooth[g->grid->queue[i]]))
            values[kept++] = g->smooth[g->grid->queue[i]];
    if (!kept)
        return;
    trc_sort_values(values, kept);
    g->level = values[kept / 2];
    for (size_t i = 0; i < kept; i++)
        values[i] = fabs(values[i] - g->level);
    trc_sort_values(values, kept);
    g->noise = 1.5 * values[kept / 2];
}

static void measure_seed(trc_growth *g, double radius)
{
    size_t count = 0;
    TRC_FOR_BOX (at, around_seed(g, radius))
        g->grid->queue[count++] = at[0] + (uint32_t)at[1] * g->grid->size[0];
    measure_level(g, count);
}

static void choose_band(trc_growth *g, band_width width)
{
    const trc_organ_search *s = g->search;
    double seen = trc_as_seen(s, g->level), reach = s->tolerance * (s->window[1] - s->window[0]);
    g->band[0] = seen - reach <= s->window[0] ? -INFINITY : seen - reach;
    g->band[1] = seen + reach >= s->window[1] ? INFINITY : seen + reach;
    if (!s->hounsfield)
        return;
    const double scale = s->tolerance / USUAL_TOLERANCE, noise = 1.4 * g->noise;
    double below = (width == WIDE ? 2 : 1) * (ORGAN_MARGIN + noise);
    double above = width == NARROW ? ORGAN_MARGIN + noise : VESSEL_MARGIN + 2 * noise;
    if (g->level > FAT / 2)
        below = fmin(below, (g->level - FAT) / 2);
    else
        below = above = FAT_MARGIN + noise;
    g->band[0] = g->level - fmin(scale * below, reach);
    g->band[1] = g->level + fmin(scale * above, reach);
    if (g->level > LEAST_OF_MARROW) {
        g->band[0] = fmin(g->band[0], g->level - scale * (g->level - BONE_WALL));
        g->band[1] = INFINITY;
    } else if (g->level < MOST_OF_GAS) {
        g->band[0] = -INFINITY;
        g->band[1] = g->level + scale * (GAS_WALL - g->level);
    }
}

static void take_band(trc_growth *g)
{
    const trc_plane_grid *grid = g->grid;
    for (size_t i = 0; i < grid->count; i++)
        g->similar[i] = (g->smooth[i] >= g->band[0]) & (g->smooth[i] <= g->band[1]);
    if (g->search->hounsfield)
        trc_fill_holes(grid, g->similar, SPECK / (grid->spacing[0] * grid->spacing[1]));
    float *depths = g->distances[0];
    trc_find_distances(grid, g->similar, 0, depths, g->row);
    /* The nearest sample in the band decides which of several regions around the seed is meant. */
    double least = INFINITY;
    g->centre = g->search->seed;
    trc_box near = around_seed(g, NEAR_SEED);
    TRC_FOR_BOX (at, near) {
        size_t i = at[0] + (size_t)at[1] * grid->size[0];
        double distance = hypot(at[0] - (int)(g->search->seed % grid->size[0]),
                                at[1] - (int)(g->search->seed / grid->size[0]));
        if (g->similar[i] && distance < least)
            least = distance, g->centre = i;
    }
    trc_keep_connected(grid, g->similar, g->centre);
    for (size_t from = SIZE_MAX; from != g->centre;) { /* climbs to the middle of the region */
        from = g->centre;
        for (int i = 0; i < 16; i++) {
            int steps = 1 + i / 4;
            ptrdiff_t other = trc_sample_beside(grid, from, i % 4, steps);
            if (other >= 0 && depths[from] > (steps - 1) * trc_sample_length(grid) &&
                depths[other] > depths[g->centre])
                g->centre = other;
        }
    }
    g->thickness = depths[g->centre];
}

/* A core is what is left of the band after an erosion. Each sample goes with the nearest core. The
 * radius grows more slowly than the thickness, since a large organ may have thin lobes. */
static void cut_necks(trc_growth *g)
{
    const trc_plane_grid *grid = g->grid;
    uint8_t *cores = g->spare, *inside = g->search->inside;
    double radius = fmin(1.07 * pow(g->thickness, 0.56), 0.9 * g->thickness);
    for (size_t i = 0; i < grid->count; i++)
        cores[i] = g->similar[i] & (g->distances[0][i] > radius);
    trc_flood(grid, cores, g->centre, 1, 2);
    trc_find_distances(grid, cores, 2, g->distances[0], g->row);
    trc_find_distances(grid, cores, 1, g->distances[1], g->row);
    double reach = M_SQRT2 * radius + trc_sample_length(grid);
    for (size_t i = 0; i < grid->count; i++)
        inside[i] = g->similar[i] & (g->distances[0][i] <= reach) &
                    (g->distances[0][i] < g->distances[1][i]);
    g->found = trc_keep_connected(grid, inside, g->centre);
}

static trc_border grow(trc_growth *g, double seed_radius, band_width width)
{
    measure_seed(g, seed_radius);
    for (int pass = 0; pass < 2; pass++) {
        choose_band(g, width);
        take_band(g);
        cut_necks(g);
        measure_level(g, g->found);
    }
    return trc_follow_border(g);
}

/* The wide band may leak into a neighbour, so it wins only where its border is clearly better. */
static trc_border grow_in_ct(trc_growth *g)
{
    const double pinpoint = 2;
    trc_border narrow = grow(g, pinpoint, NARROW);
    bool is_dark_lesion = narrow.edges[1] > 0.7 * narrow.length && g->thickness >= 3;
    if (is_dark_lesion)
        return narrow;
    double at_seed = g->level, own_thickness = g->thickness;
    measure_seed(g, NEAR_SEED);
    double radius = fabs(g->level - at_seed) < 60 ? NEAR_SEED : pinpoint;
    trc_border wide = grow(g, radius, WIDE), usual = grow(g, radius, USUAL);
    /* A kidney without contrast lies against the liver, which is a little denser and much larger.
     */
    bool is_outvoted = g->level - at_seed > 10 && own_thickness >= NEAR_SEED;
    if (is_outvoted && narrow.edges[0] + narrow.edges[1] > 0.5 * narrow.length)
        return grow(g, pinpoint, NARROW);
    bool wide_is_better = wide.contrast / wide.length > 1.22 * usual.contrast / usual.length;
    return wide_is_better ? grow(g, radius, WIDE) : usual;
}

static trc_status find(trc_growth *g, trc_error *error)
{
    smooth_slice(g);
    trc_border border = g->search->hounsfield ? grow_in_ct(g) : grow(g, 1, USUAL);
    if (!(border.edges[0] + border.edges[1] > 0.5 * border.length))
        return trc_fail(error, TRC_INVALID,
                        "There is no edge around the seed point, so nothing was measured. Move it "
                        "to the middle of a region, change Tolerance, or give Values.");
    trc_centre_on_edges(g, border);
    if (g->search->hounsfield)
        trc_close_region(g);
    return TRC_OK;
}

trc_status trc_find_organ(trc_organ_search *search, trc_error *error)
{
    size_t count = search->grid.count, row = 3 * (size_t)search->grid.size[0];
    trc_buffer memory = {0};
    TRC_TRY(trc_buffer_reserve(&memory, count + row, sizeof(double) + 2 * sizeof(float) + 2,
                               "the slice", error));
    trc_growth g = {search, &search->grid, .smooth = memory.data};
    g.row = g.smooth + count;
    g.distances[0] = (float *)(g.row + row);
    g.distances[1] = g.distances[0] + count;
    g.similar = (uint8_t *)(g.distances[1] + count);
    g.spare = g.similar + count;
    trc_status status = find(&g, error);
    trc_buffer_free(&memory);
    return status;
}
