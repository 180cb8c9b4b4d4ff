#include "shearwarp/polygon.h"

#include <math.h>

static void add_corner(trc_polygon *polygon, const double from[2], const double to[2],
                       double fraction)
{
    if (polygon->count == TRC_MOST_CORNERS)
        return;
    for (int axis = 0; axis < 2; axis++)
        polygon->corners[polygon->count][axis] = from[axis] + (to[axis] - from[axis]) * fraction;
    polygon->count++;
}

void trc_polygon_clip(trc_polygon *polygon, const double line[3])
{
    trc_polygon whole = *polygon;
    polygon->count = 0;
    for (int i = 0; i < whole.count; i++) {
        const double *from = whole.corners[i], *to = whole.corners[(i + 1) % whole.count];
        double here = line[0] * from[0] + line[1] * from[1] + line[2];
        double there = line[0] * to[0] + line[1] * to[1] + line[2];
        if (here >= 0)
            add_corner(polygon, from, to, 0);
        if ((here > 0 && there < 0) || (here < 0 && there > 0))
            add_corner(polygon, from, to, here / (here - there));
    }
}

static void find_extremes(const trc_polygon *polygon, int axis, double extremes[2])
{
    extremes[0] = INFINITY;
    extremes[1] = -INFINITY;
    for (int i = 0; i < polygon->count; i++) {
        extremes[0] = fmin(extremes[0], polygon->corners[i][axis]);
        extremes[1] = fmax(extremes[1], polygon->corners[i][axis]);
    }
}

void trc_polygon_bounds(const trc_polygon *polygon, double low[2], double size[2])
{
    for (int axis = 0; axis < 2; axis++) {
        double extremes[2];
        find_extremes(polygon, axis, extremes);
        low[axis] = extremes[0];
        size[axis] = extremes[1] - extremes[0];
    }
}

bool trc_polygon_span(const trc_polygon *polygon, double low_y, double high_y, double span[2])
{
    trc_polygon band = *polygon;
    trc_polygon_clip(&band, (double[]){0, 1, -low_y});
    trc_polygon_clip(&band, (double[]){0, -1, high_y});
    find_extremes(&band, 0, span);
    return band.count > 0;
}
