#include "raytrace/bvh/sah.h"

#include <math.h>

enum { BINS = 16 };

typedef int32_t bin_numbers __attribute__((vector_size(16)));

/* Of twice a box's centre. */
typedef struct ruler {
    trc_corner start, scale;
} ruler;

typedef struct bins {
    trc_bounds boxes[3][BINS];
    int32_t counts[3][BINS];
} bins;

typedef struct choice {
    float cost, areas[2];
    int axis, bin; /* the first of the upper half */
} choice;

static float area_of(trc_bounds box)
{
    trc_corner size = box.high - box.low;
    return size[0] * (size[1] + size[2]) + size[1] * size[2];
}

static bin_numbers bins_of(const ruler *ruler, const trc_bounds *box)
{
    return __builtin_convertvector((box->low + box->high - ruler->start) * ruler->scale,
                                   bin_numbers);
}

static ruler measure(const trc_bounds *boxes, int32_t count)
{
    trc_bounds centres = trc_bounds_empty();
    for (int32_t i = 0; i < count; i++) {
        trc_corner centre = boxes[i].low + boxes[i].high;
        centres = trc_bounds_join(centres, (trc_bounds){centre, centre});
    }
    ruler ruler = {centres.low, {0}};
    for (int axis = 0; axis < 3; axis++) {
        float size = centres.high[axis] - centres.low[axis];
        ruler.scale[axis] = size > 1e-20F ? (BINS - 0.001F) / size : 0;
    }
    return ruler;
}

static void fill_bins(const trc_bounds *boxes, int32_t count, const ruler *ruler, bins *bins)
{
    for (int axis = 0; axis < 3; axis++)
        for (int bin = 0; bin < BINS; bin++) {
            bins->boxes[axis][bin] = trc_bounds_empty();
            bins->counts[axis][bin] = 0;
        }
    for (int32_t i = 0; i < count; i++) {
        bin_numbers numbers = bins_of(ruler, &boxes[i]);
        for (int axis = 0; axis < 3; axis++) {
            trc_bounds *bin = &bins->boxes[axis][numbers[axis]];
            *bin = trc_bounds_join(*bin, boxes[i]);
            bins->counts[axis][numbers[axis]]++;
        }
    }
}

/* In nodes, but that a lone primitive needs none. */
static float weight_of(int32_t count, int width)
{
    return count > 1 ? (float)((count + width - 1) & -width) : 1;
}

static choice choose(const bins *bins, int32_t count, int width)
{
    choice best = {.cost = INFINITY};
    for (int axis = 0; axis < 3; axis++) {
        float upper_areas[BINS];
        trc_bounds upper = trc_bounds_empty(), lower = upper;
        for (int bin = BINS - 1; bin > 0; bin--) {
            upper = trc_bounds_join(upper, bins->boxes[axis][bin]);
            upper_areas[bin] = area_of(upper);
        }
        for (int32_t bin = 1, below = 0; bin < BINS; bin++) {
            lower = trc_bounds_join(lower, bins->boxes[axis][bin - 1]);
            below += bins->counts[axis][bin - 1];
            float area = area_of(lower), cost = area * weight_of(below, width) +
                                                upper_areas[bin] * weight_of(count - below, width);
            if (below > 0 && below < count && cost < best.cost)
                best = (choice){cost, {area, upper_areas[bin]}, axis, bin};
        }
    }
    return best;
}

/* With no branch that depends on the boxes. */
static int32_t partition(trc_bounds *boxes, int32_t count, const ruler *ruler, choice choice)
{
    int32_t lower = 0, axis = choice.axis;
    float start = ruler->start[axis], scale = ruler->scale[axis], cut = (float)choice.bin;
    for (int32_t i = 0; i < count; i++) {
        bool below = (boxes[i].low[axis] + boxes[i].high[axis] - start) * scale < cut;
        trc_bounds box = boxes[i];
        boxes[i] = boxes[lower];
        boxes[lower] = box;
        lower += below;
    }
    return lower;
}

void trc_split(trc_bounds *boxes, trc_range range, int width, bool evenly, trc_range halves[2])
{
    boxes += range.first;
    ruler ruler = measure(boxes, range.count);
    bins bins;
    fill_bins(boxes, range.count, &ruler, &bins);
    choice choice = choose(&bins, range.count, width);
    int32_t lower = range.count / 2;
    if (evenly || choice.cost == INFINITY)
        choice.areas[0] = choice.areas[1] = (float)range.count;
    else
        lower = partition(boxes, range.count, &ruler, choice);
    halves[0] = (trc_range){range.first, lower, choice.areas[0]};
    halves[1] = (trc_range){range.first + lower, range.count - lower, choice.areas[1]};
}
