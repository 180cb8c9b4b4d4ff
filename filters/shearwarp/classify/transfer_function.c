#include "shearwarp/classify/transfer_function.h"

#include <math.h>
#include <stdlib.h>

static trc_knot read_knot(trc_map map, int channels, size_t row)
{
    const double *numbers = map.rows + row * (channels + 1);
    trc_knot knot = {.value = numbers[0], .row = row};
    for (int channel = 0; channel < channels; channel++)
        knot.amounts[channel] = numbers[channel + 1];
    return knot;
}

static bool matches(const trc_curve *curve, trc_map map, int channels)
{
    const trc_knot *knots = curve->knots.data;
    bool same = curve->count == map.count;
    for (int i = 0; same && i < map.count; i++) {
        trc_knot given = read_knot(map, channels, knots[i].row);
        same = given.value == knots[i].value;
        for (int channel = 0; channel < channels; channel++)
            same &= given.amounts[channel] == knots[i].amounts[channel];
    }
    return same;
}

static int compare_knots(const void *first, const void *second)
{
    const trc_knot *a = first, *b = second;
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

static trc_status check_knot(const trc_knot *knot, const char *name, trc_error *error)
{
    if (!isfinite(knot->value))
        return trc_fail(error, TRC_INVALID,
                        "Point %zu of the %s map is at %g. Give a finite value.", knot->row + 1,
                        name, knot->value);
    for (int channel = 0; channel < 3; channel++)
        if (!(knot->amounts[channel] >= 0 && knot->amounts[channel] <= 1))
            return trc_fail(error, TRC_INVALID,
                            "Point %zu of the %s map has the amount %g. Give from 0 to 1.",
                            knot->row + 1, name, knot->amounts[channel]);
    return TRC_OK;
}

trc_status trc_curve_update(trc_curve *curve, trc_map map, int channels, const char *name,
                            bool *changed, trc_error *error)
{
    if (map.count < 0 || (map.count > 0 && !map.rows))
        return trc_fail(error, TRC_INVALID, "The rows of the %s map are missing.", name);
    if (map.count > TRC_MAX_MAP_POINTS)
        return trc_fail(error, TRC_TOO_LARGE, "The %s map has %d points. Give at most %d.", name,
                        map.count, TRC_MAX_MAP_POINTS);
    if (matches(curve, map, channels))
        return TRC_OK;
    *changed = true;
    curve->count = 0;
    TRC_TRY(trc_buffer_reserve(&curve->knots, map.count, sizeof(trc_knot), "the maps", error));
    trc_knot *knots = curve->knots.data;
    for (int row = 0; row < map.count; row++) {
        knots[row] = read_knot(map, channels, row);
        TRC_TRY(check_knot(&knots[row], name, error));
    }
    qsort(knots, map.count, sizeof *knots, compare_knots);
    curve->count = map.count;
    return TRC_OK;
}

trc_knot trc_curve_evaluate(const trc_curve *curve, double value, int *cursor)
{
    const trc_knot *knots = curve->knots.data;
    while (*cursor < curve->count && knots[*cursor].value <= value)
        ++*cursor;
    if (*cursor == 0)
        return knots[0];
    trc_knot result = knots[*cursor - 1];
    if (*cursor == curve->count)
        return result;
    const trc_knot *next = &knots[*cursor];
    /* Halved, so that the differences cannot overflow. */
    double fraction = (value / 2 - result.value / 2) / (next->value / 2 - result.value / 2);
    for (int channel = 0; fraction > 0 && channel < 3; channel++)
        result.amounts[channel] +=
            fmin(fraction, 1) * (next->amounts[channel] - result.amounts[channel]);
    return result;
}
