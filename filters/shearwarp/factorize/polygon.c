#include "shearwarp/factorize/polygon.h"

#include <math.h>

static void add_corner(trc_polygon *polygon, const double from[2], const double to[2],
                       double fraction)
{
    if (polygon->count == TRC_MAX_CONVEX_CORNERS)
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

static void widen(double span[2], double x)
{
    span[0] = x < span[0] ? x : span[0];
    span[1] = x > span[1] ? x : span[1];
}

void trc_polygon_bounds(const trc_polygon *polygon, double low[2], double size[2])
{
    for (int axis = 0; axis < 2; axis++) {
        double extremes[2] = {INFINITY, -INFINITY};
        for (int i = 0; i < polygon->count; i++)
            widen(extremes, polygon->corners[i][axis]);
        low[axis] = extremes[0];
        size[axis] = extremes[1] - extremes[0];
    }
}

bool trc_polygon_span(const trc_polygon *polygon, double low_y, double high_y, double span[2])
{
    span[0] = INFINITY;
    span[1] = -INFINITY;
    for (int i = 0; i < polygon->count; i++) {
        const double *from = polygon->corners[i],
                     *to = polygon->corners[i ? i - 1 : polygon->count - 1];
        if (from[1] >= low_y && from[1] <= high_y)
            widen(span, from[0]);
        for (int side = 0; side < 2; side++) {
            double y = side ? high_y : low_y;
            if ((from[1] < y) != (to[1] < y))
                widen(span, from[0] + (to[0] - from[0]) * (y - from[1]) / (to[1] - from[1]));
        }
    }
    return span[0] <= span[1];
}
