#include "raytrace/bvh/sah.h"

#include <math.h>

enum { BINS = 16 };

typedef int32_t bin_numbers __attribute__((vector_size(16)));

/* Maps a box to its bin on each axis: (low + high - start) * scale. */
typedef struct binning {
    trc_aabb_corner start, scale;
} binning;

typedef struct bins {
    trc_aabb boxes[3][BINS];
    int32_t counts[3][BINS];
} bins;

typedef struct split {
    float cost, areas[2];
    int axis, bin; /* the first bin above the split */
} split;

static float half_area_of(trc_aabb box)
{
    trc_aabb_corner size = box.high - box.low;
    return size[0] * (size[1] + size[2]) + size[1] * size[2];
}

static bin_numbers bins_of(const binning *binning, const trc_aabb *box)
{
    return __builtin_convertvector((box->low + box->high - binning->start) * binning->scale,
                                   bin_numbers);
}

static binning make_binning(const trc_aabb *boxes, int32_t count)
{
    trc_aabb centres = trc_aabb_empty();
    for (int32_t i = 0; i < count; i++) {
        trc_aabb_corner centre = boxes[i].low + boxes[i].high;
        centres = trc_aabb_union(centres, (trc_aabb){centre, centre});
    }
    binning binning = {centres.low, {0}};
    for (int axis = 0; axis < 3; axis++) {
        float size = centres.high[axis] - centres.low[axis];
        binning.scale[axis] = size > 1e-20F ? (BINS - 0.001F) / size : 0;
    }
    return binning;
}

static void fill_bins(const trc_aabb *boxes, int32_t count, const binning *binning, bins *bins)
{
    for (int axis = 0; axis < 3; axis++)
        for (int bin = 0; bin < BINS; bin++) {
            bins->boxes[axis][bin] = trc_aabb_empty();
            bins->counts[axis][bin] = 0;
        }
    for (int32_t i = 0; i < count; i++) {
        bin_numbers numbers = bins_of(binning, &boxes[i]);
        for (int axis = 0; axis < 3; axis++) {
            trc_aabb *bin = &bins->boxes[axis][numbers[axis]];
            *bin = trc_aabb_union(*bin, boxes[i]);
            bins->counts[axis][numbers[axis]]++;
        }
    }
}

/* Returns the SAH's cost for `count` primitives: the count rounded up to whole nodes, as a node's
 * children are all tested at once. A single primitive needs no node. */
static float cost_of_count(int32_t count, int width)
{
    return count > 1 ? (float)((count + width - 1) & -width) : 1;
}

/* Returns the cheapest split between bins. Its cost is infinite if all boxes share one bin. */
static split choose_split(const bins *bins, int32_t count, int width)
{
    split best = {.cost = INFINITY};
    for (int axis = 0; axis < 3; axis++) {
        float upper_areas[BINS];
        trc_aabb upper = trc_aabb_empty(), lower = upper;
        for (int bin = BINS - 1; bin > 0; bin--) {
            upper = trc_aabb_union(upper, bins->boxes[axis][bin]);
            upper_areas[bin] = half_area_of(upper);
        }
        for (int32_t bin = 1, below = 0; bin < BINS; bin++) {
            lower = trc_aabb_union(lower, bins->boxes[axis][bin - 1]);
            below += bins->counts[axis][bin - 1];
            float area = half_area_of(lower),
                  cost = area * cost_of_count(below, width) +
                         upper_areas[bin] * cost_of_count(count - below, width);
            if (below > 0 && below < count && cost < best.cost)
                best = (split){cost, {area, upper_areas[bin]}, axis, bin};
        }
    }
    return best;
}

/* Moves the boxes below the split to the front, and returns their count. The loop has no branch on
 * the data, which would be unpredictable. */
static int32_t partition(trc_aabb *boxes, int32_t count, const binning *binning, split split)
{
    int32_t lower = 0, axis = split.axis;
    float start = binning->start[axis], scale = binning->scale[axis], cut = (float)split.bin;
    for (int32_t i = 0; i < count; i++) {
        bool below = (boxes[i].low[axis] + boxes[i].high[axis] - start) * scale < cut;
        trc_aabb box = boxes[i];
        boxes[i] = boxes[lower];
        boxes[lower] = box;
        lower += below;
    }
    return lower;
}

void trc_sah_split(trc_aabb *boxes, trc_aabb_range range, int width, bool evenly,
                   trc_aabb_range halves[2])
{
    boxes += range.first;
    binning binning = make_binning(boxes, range.count);
    bins bins;
    fill_bins(boxes, range.count, &binning, &bins);
    split split = choose_split(&bins, range.count, width);
    int32_t lower = range.count / 2;
    if (evenly || split.cost == INFINITY)
        split.areas[0] = split.areas[1] = (float)range.count;
    else
        lower = partition(boxes, range.count, &binning, split);
    halves[0] = (trc_aabb_range){range.first, lower, split.areas[0]};
    halves[1] = (trc_aabb_range){range.first + lower, range.count - lower, split.areas[1]};
}
