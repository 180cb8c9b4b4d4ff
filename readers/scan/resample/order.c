#include "scan/resample/order.h"

#include <math.h>
#include <stdlib.h>

/* The gaps between sorted slices. Gap i lies between slices i and i + 1. */
typedef struct gap_list {
    const trc_slice *slices;
    int gaps;
    const double *normal;
    int stride; /* the usual step between instance numbers; 0 if they are out of order */
} gap_list;

/* Returns the width of a gap along the normal, or 0 for a gap beyond either end. */
static double gap_width(const gap_list *s, int gap)
{
    if (gap < 0 || gap >= s->gaps)
        return 0;
    return trc_dot(s->normal, s->slices[gap + 1].position) -
           trc_dot(s->normal, s->slices[gap].position);
}

static double number_step(const gap_list *s, int gap)
{
    return (double)s->slices[gap + 1].number - s->slices[gap].number;
}

/* Returns the smallest step between instance numbers, or 0 unless they all rise or all fall. */
static int find_stride(const gap_list *s)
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

/* Returns whether the instance numbers skip at `gap`, and it is wide enough for the skipped
 * slices. */
static bool numbers_skip_a_slice(const gap_list *s, int gap, double narrowest)
{
    double steps = s->stride ? fabs(number_step(s, gap)) / s->stride : 1;
    return steps > 1 && gap_width(s, gap) >= 0.75 * steps * narrowest &&
           gap_width(s, gap) >= 1.25 * narrowest;
}

/* Returns whether slices are missing from the run of equal gaps from `first` up to `end`. A run is
 * suspect if its gaps are much wider than those on both sides. That may still be a change of
 * spacing, so it has to pass one of the tests below too. */
static bool is_hole(const gap_list *s, int first, int end)
{
    double before = gap_width(s, first - 1), after = gap_width(s, end),
           beside = fmax(before, after);
    if (beside == 0 || gap_width(s, first) < 1.8 * beside)
        return false;
    bool spacing_resumes = about_equal(before, after), single = end - first == 1;
    bool short_run = end - first <= 3, very_wide = gap_width(s, first) > 2.5 * beside;
    if (spacing_resumes ? short_run : single && very_wide)
        return true;
    /* Without instance numbers to show that nothing was skipped, less evidence is enough. */
    return !s->stride && (single || spacing_resumes);
}

static trc_status refuse_gap(const gap_list *s, int gap, trc_error *error)
{
    return trc_fail(error, TRC_INVALID,
                    "A slice is missing: there is a gap of %.4g mm between those at %.5g and %.5g "
                    "mm. Copy or export the whole series again.",
                    gap_width(s, gap), trc_dot(s->normal, s->slices[gap].position),
                    trc_dot(s->normal, s->slices[gap + 1].position));
}

static trc_status check_gaps(gap_list *s, double pixel_size, trc_error *error)
{
    double narrowest = INFINITY;
    for (int gap = 0; gap < s->gaps; gap++) {
        narrowest = fmin(narrowest, gap_width(s, gap));
        if (narrowest < 1e-3 * pixel_size)
            return trc_fail(error, TRC_INVALID,
                            "Two slices lie at %.5g mm, so this is not one volume. Export one "
                            "phase, echo or acquisition at a time.",
                            trc_dot(s->normal, s->slices[gap].position));
    }
    s->stride = find_stride(s);
    for (int gap = 0; gap < s->gaps; gap++)
        if (numbers_skip_a_slice(s, gap, narrowest))
            return refuse_gap(s, gap, error);
    for (int first = 0, end = 0; first < s->gaps; first = end) {
        while (end < s->gaps && about_equal(gap_width(s, end), gap_width(s, first)))
            end++;
        if (is_hole(s, first, end))
            return refuse_gap(s, first, error);
    }
    return TRC_OK;
}

typedef struct sort_entry {
    double depth;
    trc_slice slice;
} sort_entry;

static int by_depth(const void *first, const void *second)
{
    double a = ((const sort_entry *)first)->depth, b = ((const sort_entry *)second)->depth;
    return (a > b) - (a < b);
}

trc_status trc_stack_order(trc_stack *stack, const double normal[3], trc_error *error)
{
    sort_entry *all = malloc(stack->count * sizeof *all);
    if (!all)
        return trc_fail(error, TRC_NO_MEMORY, "Not enough memory to sort the slices.");
    for (int i = 0; i < stack->count; i++)
        all[i] = (sort_entry){trc_dot(normal, stack->slices[i].position), stack->slices[i]};
    qsort(all, stack->count, sizeof *all, by_depth);
    for (int i = 0; i < stack->count; i++)
        stack->slices[i] = all[i].slice;
    free(all);
    return check_gaps(&(gap_list){stack->slices, stack->count - 1, normal, 0},
                      sqrt(trc_dot(stack->across, stack->across)), error);
}
