/* Organs touch neighbours with the same values, so values alone cannot outline one. The stages:
 *
 *   1. Smooth the slice, and take the samples in a band of values around the seed's.
 *   2. Cut that at its necks, where it is much thinner than at the seed.
 *   3. Do both again with the values of all that was found, in place of the seed's.
 *   4. Give up unless most of the border is an edge.
 *   5. Move the border to the middle of its edges, and in a CT close it over vessels and streaks.
 */
#include "contour/organ.h"

#include "base/buffer.h"
#include "base/statistics.h"

#include <math.h>
#include <string.h>

double P[20] = {6,   12,   1.4,  0.4, 87,  3,   350, 100, 400, 18,
                4.8, 1.07, 0.56, 1.4, 1.0, 0.2, 2,   12,  0.5, 1};

typedef struct work {
    trc_organ_search *search;
    const trc_plane_grid *grid;
    double *smooth, *row;
    float *distances[2];
    uint8_t *similar, *spare;
    double level, noise; /* of the region's values */
    double band[2];
    size_t centre, found; /* its thickest place near the seed, and its number of samples */
    double thickness;     /* the distance from there to the border */
} work;

static double as_seen(const trc_organ_search *search, double value)
{
    return search->hounsfield ? value : fmin(fmax(value, search->window[0]), search->window[1]);
}

/* A binomial filter along each axis, about a millimetre wide. What is not finite stays so. */
static void smooth_slice(const work *w)
{
    const trc_plane_grid *grid = w->grid;
    memcpy(w->smooth, w->search->values, grid->count * sizeof *w->smooth);
    for (int axis = 0; w->search->hounsfield && axis < 2; axis++) {
        size_t step = axis ? grid->size[0] : 1, last = grid->size[axis] - 1;
        int passes = (int)fmin(round(2 * P[19] / (grid->spacing[axis] * grid->spacing[axis])), 8);
        for (int pass = 0; pass < passes; pass++)
            for (size_t y = 0, i = 0; y < (size_t)grid->size[1]; y++)
                for (size_t x = 0; x < (size_t)grid->size[0]; x++, i++) {
                    size_t along = axis ? y : x;
                    double own = w->smooth[i], *before = &w->row[axis ? x : 0];
                    double sum = (along ? *before : own) + w->smooth[i + (along < last) * step];
                    *before = own;
                    w->smooth[i] = isfinite(sum) ? own / 2 + sum / 4 : own;
                }
    }
}

/* The samples that lie within `radius` of the seed along both axes. */
static trc_box around_seed(const work *w, double radius)
{
    const trc_plane_grid *grid = w->grid;
    const int at[2] = {(int)(w->search->seed % grid->size[0]),
                       (int)(w->search->seed / grid->size[0])};
    trc_box box = {{0, 0, 0}, {1, 1, 1}};
    for (int axis = 0; axis < 2; axis++) {
        int reach = (int)fmin(fmax(round(radius / grid->spacing[axis]), 1), 20);
        box.low[axis] = at[axis] - reach, box.high[axis] = at[axis] + reach + 1;
    }
    return trc_box_intersect(box, (trc_box){{0, 0, 0}, {grid->size[0], grid->size[1], 1}});
}

/* Takes the median and the spread of some of the first `count` samples in the queue. */
static void measure_level(work *w, size_t count)
{
    enum { MOST = 1024 };
    double values[MOST];
    size_t kept = 0;
    for (size_t i = 0; i < count; i += count / MOST + 1)
        if (isfinite(w->smooth[w->grid->queue[i]]))
            values[kept++] = w->smooth[w->grid->queue[i]];
    if (!kept)
        return;
    trc_sort_values(values, kept);
    w->level = values[kept / 2];
    for (size_t i = 0; i < kept; i++)
        values[i] = fabs(values[i] - w->level);
    trc_sort_values(values, kept);
    w->noise = 1.5 * values[kept / 2];
}

static void measure_seed(work *w, double radius)
{
    size_t count = 0;
    TRC_FOR_BOX (at, around_seed(w, radius))
        w->grid->queue[count++] = at[0] + (uint32_t)at[1] * w->grid->size[0];
    measure_level(w, count);
}

/* In a CT, organs are parted by thin lines of fat, and have vessels that are brighter than they.
 * A `narrow` band leaves those out, to find a lesion that is darker than its organ. */
static void choose_band(work *w, bool narrow)
{
    const trc_organ_search *s = w->search;
    double seen = as_seen(s, w->level), reach = s->tolerance * (s->window[1] - s->window[0]);
    w->band[0] = seen - reach <= s->window[0] ? -INFINITY : seen - reach;
    w->band[1] = seen + reach >= s->window[1] ? INFINITY : seen + reach;
    if (!s->hounsfield)
        return;
    const double fat = -100, scale = s->tolerance / 0.25;
    double below = P[1] + P[2] * w->noise,
           above = narrow ? P[17] + P[2] * w->noise : P[4] + P[5] * w->noise;
    if (w->level > fat / 2)
        below = fmin(below, P[3] * (w->level - fat));
    else
        below = above = P[18] * 80 + P[2] * w->noise;
    w->band[0] = w->level - fmin(scale * below, reach);
    w->band[1] = w->level + fmin(scale * above, reach);
    if (w->level > P[6])
        w->band[0] = fmin(w->band[0], w->level - scale * (w->level - P[7] * 2)),
        w->band[1] = INFINITY;
    if (w->level < -400)
        w->band[0] = -INFINITY, w->band[1] = w->level + scale * (-P[8] + 100 - w->level);
}

static double sample_length(const work *w)
{
    return fmax(w->grid->spacing[0], w->grid->spacing[1]);
}

static void take_band(work *w)
{
    const trc_plane_grid *grid = w->grid;
    for (size_t i = 0; i < grid->count; i++)
        w->similar[i] = (w->smooth[i] >= w->band[0]) & (w->smooth[i] <= w->band[1]);
    if (w->search->hounsfield)
        trc_fill_holes(grid, w->similar, P[9] / (grid->spacing[0] * grid->spacing[1]));
    float *depths = w->distances[0];
    trc_find_distances(grid, w->similar, 0, depths, w->row);
    /* The nearest sample in the band decides which of several regions around the seed is meant. */
    double least = INFINITY;
    w->centre = w->search->seed;
    trc_box near = around_seed(w, P[10]);
    TRC_FOR_BOX (at, near) {
        size_t i = at[0] + (size_t)at[1] * grid->size[0];
        double distance = hypot(at[0] - (int)(w->search->seed % grid->size[0]),
                                at[1] - (int)(w->search->seed / grid->size[0]));
        if (w->similar[i] && distance < least)
            least = distance, w->centre = i;
    }
    trc_keep_connected(grid, w->similar, w->centre);
    for (size_t from = SIZE_MAX; from != w->centre;) { /* climbs to the middle of the region */
        from = w->centre;
        for (int i = 0; i < 16; i++) {
            ptrdiff_t other = trc_sample_beside(grid, from, i % 4, 1 + i / 4);
            if (other >= 0 && depths[from] > (float)(i / 4) * sample_length(w) &&
                depths[other] > depths[w->centre])
                w->centre = other;
        }
    }
    w->thickness = depths[w->centre];
}

/* The core is what is left of the band after an erosion. Each sample goes with the nearest core. */
static void cut_necks(work *w)
{
    const trc_plane_grid *grid = w->grid;
    uint8_t *cores = w->spare, *inside = w->search->inside;
    double radius = fmin(P[11] * pow(w->thickness, P[12]), 0.9 * w->thickness);
    for (size_t i = 0; i < grid->count; i++)
        cores[i] = w->similar[i] & (w->distances[0][i] > radius);
    trc_flood(grid, cores, w->centre, 1, 2);
    trc_find_distances(grid, cores, 2, w->distances[0], w->row);
    trc_find_distances(grid, cores, 1, w->distances[1], w->row);
    double reach = P[13] * radius + sample_length(w);
    for (size_t i = 0; i < grid->count; i++)
        inside[i] = w->similar[i] & (w->distances[0][i] <= reach) &
                    (w->distances[0][i] < w->distances[1][i]);
    w->found = trc_keep_connected(grid, inside, w->centre);
}

static void grow(work *w, double seed_radius, bool narrow)
{
    measure_seed(w, seed_radius);
    for (int pass = 0; pass < 2; pass++) {
        choose_band(w, narrow);
        take_band(w);
        cut_necks(w);
        measure_level(w, w->found);
    }
}

/* Counts of the places where the border passes between two samples. */
typedef struct border {
    double all;
    double edges[2];   /* those where the values step down, and up */
    double halfway[2]; /* the sums of the values halfway up those steps */
} border;

/* Follows a row or column three samples each way from the border. */
static void add_crossing(const work *w, size_t inner, int direction, border *sums)
{
    const trc_organ_search *s = w->search;
    const int reach = (int)fmin(fmax(round(3 / w->grid->spacing[direction / 2]), 2), 8);
    double ends[2] = {s->values[inner], s->values[inner]}, outer = w->smooth[inner];
    ptrdiff_t next = trc_sample_beside(w->grid, inner, direction, 1);
    sums->all++;
    if (next < 0 || !isfinite(w->smooth[next]))
        return;
    bool above = w->smooth[next] > fmin(w->band[1], fmax(w->level, w->smooth[inner]));
    double (*outwards)(double, double) = above ? fmax : fmin,
                               (*inwards)(double, double) = above ? fmin : fmax;
    for (int steps = 1; steps <= reach; steps++) {
        ptrdiff_t in = trc_sample_beside(w->grid, inner, direction, -steps),
                  out = trc_sample_beside(w->grid, inner, direction, steps);
        ends[0] = in >= 0 && s->inside[in] ? inwards(ends[0], s->values[in]) : ends[0];
        ends[1] = out >= 0 ? outwards(ends[1], s->values[out]) : ends[1];
        outer = out >= 0 ? outwards(outer, w->smooth[out]) : outer;
    }
    double margin = fmin(w->level - w->band[0], w->band[1] - w->level);
    bool leaves_band = outer < w->band[0] || outer > w->band[1];
    if (leaves_band && fabs(as_seen(s, ends[1]) - as_seen(s, ends[0])) >= 0.25 * margin) {
        sums->edges[above]++;
        sums->halfway[above] += (as_seen(s, ends[0]) + as_seen(s, ends[1])) / 2;
    }
}

/* Needs the region's samples in the queue. */
static border follow_border(const work *w)
{
    border sums = {0};
    for (size_t i = 0; i < 4 * w->found; i++) {
        size_t inner = w->grid->queue[i / 4];
        ptrdiff_t outer = trc_sample_beside(w->grid, inner, (int)(i % 4), 1);
        if (outer < 0 || !w->search->inside[outer])
            add_crossing(w, inner, (int)(i % 4), &sums);
    }
    return sums;
}

/* A blurred border really lies halfway up its edge. Only samples near it may change sides. */
static void centre_on_edges(work *w, border sums)
{
    trc_organ_search *s = w->search;
    for (int side = 0; side < 2; side++)
        s->limits[side] = sums.edges[side] ? sums.halfway[side] / sums.edges[side] : w->band[side];
    s->limits[0] = fmin(s->limits[0], w->level), s->limits[1] = fmax(s->limits[1], w->level);
    double reach = fmax(P[16], 1.01 * sample_length(w));
    trc_find_distances(w->grid, s->inside, 1, w->distances[0], w->row);
    trc_find_distances(w->grid, s->inside, 0, w->distances[1], w->row);
    for (size_t i = 0; i < w->grid->count; i++) {
        bool within = (s->values[i] >= s->limits[0]) & (s->values[i] <= s->limits[1]);
        s->inside[i] = (w->distances[1][i] > reach) | ((w->distances[0][i] <= reach) & within);
    }
    s->inside[w->centre] = true;
    w->found = trc_keep_connected(w->grid, s->inside, w->centre);
}

/* Takes in the clefts that are narrow and the holes that are small, for the region's size. */
static void close_region(const work *w)
{
    const trc_plane_grid *grid = w->grid;
    uint8_t *inside = w->search->inside;
    double radius = fmin(P[14] * w->thickness, P[0] * 2);
    trc_find_distances(grid, inside, 1, w->distances[0], w->row);
    for (size_t i = 0; i < grid->count; i++)
        w->spare[i] = w->distances[0][i] <= radius;
    trc_find_distances(grid, w->spare, 0, w->distances[0], w->row);
    for (size_t i = 0; i < grid->count; i++)
        inside[i] |= w->distances[0][i] > radius + sample_length(w) / 2;
    trc_keep_connected(grid, inside, w->centre);
    trc_fill_holes(grid, inside, P[15] * (double)w->found);
}

static trc_status find(work *w, trc_error *error)
{
    bool hounsfield = w->search->hounsfield;
    smooth_slice(w);
    grow(w, hounsfield ? 2 : 1, true);
    border sums = follow_border(w);
    bool is_dark_lesion = sums.edges[1] > 0.7 * sums.all && w->thickness >= 3;
    if (hounsfield && !is_dark_lesion) {
        double near = w->level;
        measure_seed(w, 6);
        grow(w, fabs(w->level - near) < 60 ? 6 : 2, false);
        sums = follow_border(w);
    }
    if (!(sums.edges[0] + sums.edges[1] > 0.5 * sums.all))
        return trc_fail(error, TRC_INVALID,
                        "There is no edge around the seed point, so nothing was measured. Move it "
                        "to the middle of a region, change Tolerance, or give Values.");
    centre_on_edges(w, sums);
    if (hounsfield)
        close_region(w);
    return TRC_OK;
}

trc_status trc_find_organ(trc_organ_search *search, trc_error *error)
{
    size_t count = search->grid.count, row = 3 * (size_t)search->grid.size[0];
    trc_buffer memory = {0};
    TRC_TRY(trc_buffer_reserve(&memory, count + row, sizeof(double) + 2 * sizeof(float) + 2,
                               "the slice", error));
    work w = {search, &search->grid, .smooth = memory.data};
    w.row = w.smooth + count;
    w.distances[0] = (float *)(w.row + row);
    w.distances[1] = w.distances[0] + count;
    w.similar = (uint8_t *)(w.distances[1] + count);
    w.spare = w.similar + count;
    trc_status status = find(&w, error);
    trc_buffer_free(&memory);
    return status;
}
