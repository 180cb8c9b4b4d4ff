#include "shearwarp/classify/transfer_function.h"

#include <math.h>
#include <stdlib.h>

static trc_transfer_point read_point(trc_map map, int channels, size_t row)
{
    const double *numbers = map.rows + row * (channels + 1);
    trc_transfer_point point = {.value = numbers[0], .row = row};
    for (int channel = 0; channel < channels; channel++)
        point.amounts[channel] = numbers[channel + 1];
    return point;
}

static bool matches(const trc_transfer_function *function, trc_map map, int channels)
{
    const trc_transfer_point *points = function->points.data;
    bool same = function->count == map.count;
    for (int i = 0; same && i < map.count; i++) {
        trc_transfer_point given = read_point(map, channels, points[i].row);
        same = given.value == points[i].value;
        for (int channel = 0; channel < channels; channel++)
            same &= given.amounts[channel] == points[i].amounts[channel];
    }
    return same;
}

/* Points with the same value keep their order, which says which way the step between them goes. */
static int compare_points(const void *first, const void *second)
{
    const trc_transfer_point *a = first, *b = second;
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

static trc_status check_point(const trc_transfer_point *point, const char *name, trc_error *error)
{
    if (!isfinite(point->value))
        return trc_fail(error, TRC_INVALID,
                        "Point %zu of the %s map is at %g. Give a finite value.", point->row + 1,
                        name, point->value);
    for (int channel = 0; channel < 3; channel++)
        if (!(point->amounts[channel] >= 0 && point->amounts[channel] <= 1))
            return trc_fail(error, TRC_INVALID,
                            "Point %zu of the %s map has the amount %g. Give from 0 to 1.",
                            point->row + 1, name, point->amounts[channel]);
    return TRC_OK;
}

trc_status trc_transfer_function_update(trc_transfer_function *function, trc_map map, int channels,
                                        const char *name, bool *changed, trc_error *error)
{
    if (map.count < 0 || (map.count > 0 && !map.rows))
        return trc_fail(error, TRC_INVALID, "The rows of the %s map are missing.", name);
    if (map.count > TRC_MAX_MAP_POINTS)
        return trc_fail(error, TRC_TOO_LARGE, "The %s map has %d points. Give at most %d.", name,
                        map.count, TRC_MAX_MAP_POINTS);
    if (matches(function, map, channels))
        return TRC_OK;
    *changed = true;
    function->count = 0;
    TRC_TRY(trc_buffer_reserve(&function->points, map.count, sizeof(trc_transfer_point), "the maps",
                               error));
    trc_transfer_point *points = function->points.data;
    for (int row = 0; row < map.count; row++) {
        points[row] = read_point(map, channels, row);
        TRC_TRY(check_point(&points[row], name, error));
    }
    qsort(points, map.count, sizeof *points, compare_points);
    function->count = map.count;
    return TRC_OK;
}

trc_transfer_point trc_transfer_function_evaluate(const trc_transfer_function *function,
                                                  double value, int *cursor)
{
    const trc_transfer_point *points = function->points.data;
    while (*cursor < function->count && points[*cursor].value <= value)
        ++*cursor;
    if (*cursor == 0)
        return points[0];
    trc_transfer_point result = points[*cursor - 1];
    if (*cursor == function->count)
        return result;
    const trc_transfer_point *next = &points[*cursor];
    /* The values are halved so that their differences cannot overflow. */
    double fraction = (value / 2 - result.value / 2) / (next->value / 2 - result.value / 2);
    for (int channel = 0; fraction > 0 && channel < 3; channel++)
        result.amounts[channel] +=
            fmin(fraction, 1) * (next->amounts[channel] - result.amounts[channel]);
    return result;
}
