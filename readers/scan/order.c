/* Sorts slices, and tells a missing one from a change of spacing. */
#include "scan/stack.h"

#include <math.h>
#include <stdlib.h>

typedef struct series {
    const trc_slice *slices;
    int gaps;
    const double *normal;
    int stride; /* the usual step of the numbers, or 0 if they do not follow the positions */
} series;

/* Between slice `gap` and the next; 0 past the ends. */
static double width(const series *s, int gap)
{
    if (gap < 0 || gap >= s->gaps)
        return 0;
    return trc_dot(s->normal, s->slices[gap + 1].position) -
           trc_dot(s->normal, s->slices[gap].position);
}

static double number_step(const series *s, int gap)
{
    return (double)s->slices[gap + 1].number - s->slices[gap].number;
}

static int find_stride(const series *s)
{
    double least = INT32_MAX;
    for (int gap = 0; gap < s->gaps; gap++) {
        if (number_step(s, gap) * number_step(s, 0) <= 0)
            return 0;
        least = fmin(least, fabs(number_step(s, gap)));
    }
    return (int)least;
}

static bool about_equal(double a, double b)
{
    return fabs(a - b) <= 0.1 * fmax(a, b);
}

/* The numbers skip here, and there is room for what they skip. */
static bool skips(const series *s, int gap, double narrowest)
{
    double steps = s->stride ? fabs(number_step(s, gap)) / s->stride : 1;
    return steps > 1 && width(s, gap) >= 0.75 * steps * narrowest &&
           width(s, gap) >= 1.25 * narrowest;
}

/* A run of equal gaps that is far wider than those on both sides. Where the numbers skip nothing,
 * that is a change of spacing, unless it is short and the old spacing resumes, or is one great gap.
 */
static bool is_hole(const series *s, int first, int end)
{
    double before = width(s, first - 1), after = width(s, end), beside = fmax(before, after);
    if (beside == 0 || width(s, first) < 1.8 * beside)
        return false;
    if (about_equal(before, after) ? end - first <= 3
                                   : end - first == 1 && width(s, first) > 2.5 * beside)
        return true;
    return !s->stride && (end - first == 1 || about_equal(before, after));
}

static trc_status refuse_gap(const series *s, int gap, trc_error *error)
{
    return trc_fail(error, TRC_INVALID,
                    "A slice is missing: there is a gap of %.4g mm between those at %.5g and %.5g "
                    "mm. Copy or export the whole series again.",
                    width(s, gap), trc_dot(s->normal, s->slices[gap].position),
                    trc_dot(s->normal, s->slices[gap + 1].position));
}

static trc_status check_gaps(series *s, double pixel, trc_error *error)
{
    double narrowest = INFINITY;
    for (int gap = 0; gap < s->gaps; gap++) {
        narrowest = fmin(narrowest, width(s, gap));
        if (narrowest < 1e-3 * pixel)
            return trc_fail(error, TRC_INVALID,
                            "Two slices lie at %.5g mm, so this is not one volume. Export one "
                            "phase, echo or acquisition at a time.",
                            trc_dot(s->normal, s->slices[gap].position));
    }
    s->stride = find_stride(s);
    for (int gap = 0; gap < s->gaps; gap++)
        if (skips(s, gap, narrowest))
            return refuse_gap(s, gap, error);
    for (int first = 0, end = 0; first < s->gaps; first = end) {
        while (end < s->gaps && about_equal(width(s, end), width(s, first)))
            end++;
        if (is_hole(s, first, end))
            return refuse_gap(s, first, error);
    }
    return TRC_OK;
}

typedef struct ranked {
    double depth;
    trc_slice slice;
} ranked;

static int by_depth(const void *first, const void *second)
{
    double a = ((const ranked *)first)->depth, b = ((const ranked *)second)->depth;
    return (a > b) - (a < b);
}

trc_status trc_stack_order(trc_stack *stack, const double normal[3], trc_error *error)
{
    ranked *all = malloc(stack->count * sizeof *all);
    if (!all)
        return trc_fail(error, TRC_NO_MEMORY, "Not enough memory to sort the slices.");
    for (int i = 0; i < stack->count; i++)
        all[i] = (ranked){trc_dot(normal, stack->slices[i].position), stack->slices[i]};
    qsort(all, stack->count, sizeof *all, by_depth);
    for (int i = 0; i < stack->count; i++)
        stack->slices[i] = all[i].slice;
    free(all);
    return check_gaps(&(series){stack->slices, stack->count - 1, normal, 0},
                      sqrt(trc_dot(stack->across, stack->across)), error);
}
