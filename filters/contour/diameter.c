/* A loop's points, and the greatest distance between any two. */
#include "contour/loops.h"

#include <math.h>
#include <stdlib.h>

enum { FEW = 24 };

static int32_t following(const trc_loops *loops, int32_t link, bool outers)
{
    const trc_link *at = &loops->links[link];
    return at->next != at->loop ? at->next : outers ? loops->tallies[at->loop].next_outer : -1;
}

trc_spot *trc_gather_loop(const trc_loops *loops, int32_t link, bool outers, trc_spot *origin,
                          size_t *count)
{
    *count = 0;
    for (int32_t at = link; at >= 0; at = following(loops, at, outers))
        *count += trc_path_of(loops, at).fragment->count - 1;
    trc_spot *points = trc_spare(loops->job, 2 * *count + 2, sizeof *points), *next = points;
    const double *metric = loops->job->metric;
    for (int32_t at = link; points && at >= 0; at = following(loops, at, outers)) {
        trc_path path = trc_path_of(loops, at);
        if (at == link)
            *origin = trc_path_spot(&path, 0);
        trc_spot from = *origin;
        for (int32_t i = 1; i < path.fragment->count; i++) {
            trc_spot spot = trc_path_spot(&path, i);
            double x = spot.x - from.x, y = spot.y - from.y;
            *next++ = (trc_spot){metric[0] * x + metric[1] * y, metric[2] * y};
        }
    }
    return points;
}

static double greater(double a, double b)
{
    return a > b ? a : b;
}

static double squared(trc_spot a, trc_spot b)
{
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

/* Keeps only the points that the box around them all leaves room to be an end. */
static size_t prune(trc_spot *points, size_t count)
{
    trc_spot low = points[0], high = low, far = low;
    double known = 0;
    for (size_t i = 0; i < count; i++) {
        low = (trc_spot){-greater(-low.x, -points[i].x), -greater(-low.y, -points[i].y)};
        high = (trc_spot){greater(high.x, points[i].x), greater(high.y, points[i].y)};
        if (squared(points[i], points[0]) > known)
            known = squared(far = points[i], points[0]);
    }
    for (size_t i = 0; i < count; i++)
        known = greater(known, squared(points[i], far));
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        trc_spot p = points[kept] = points[i];
        double x = greater(p.x - low.x, high.x - p.x), y = greater(p.y - low.y, high.y - p.y);
        kept += x * x + y * y >= known * (1 - 1e-12);
    }
    return kept;
}

static int by_x(const void *first, const void *second)
{
    const trc_spot *a = first, *b = second;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

static double turn(trc_spot a, trc_spot b, trc_spot c, trc_spot d)
{
    return (b.x - a.x) * (d.y - c.y) - (b.y - a.y) * (d.x - c.x);
}

/* Finds the lower and upper hulls (Andrew, 1979), and rolls two parallel lines round them. */
static double roll_calipers(trc_spot *points, size_t count)
{
    qsort(points, count, sizeof *points, by_x);
    trc_spot *lower = points + count, *upper = points;
    size_t lows = 0, highs = 0;
    for (size_t i = 0; i < count; i++) {
        trc_spot p = points[i];
        while (lows > 1 && turn(lower[lows - 2], lower[lows - 1], lower[lows - 1], p) <= 0)
            lows--;
        while (highs > 1 && turn(upper[highs - 2], upper[highs - 1], upper[highs - 1], p) >= 0)
            highs--;
        lower[lows++] = upper[highs++] = p;
    }
    double most = 0;
    for (size_t i = 0, j = lows - 1;;) {
        most = greater(most, squared(upper[i], lower[j]));
        if (i + 1 == highs && j == 0)
            return most;
        if (j == 0 || (i + 1 < highs && turn(lower[j - 1], lower[j], upper[i], upper[i + 1]) > 0))
            i++;
        else
            j--;
    }
}

double trc_diameter_of(trc_spot *points, size_t count)
{
    count = count > FEW ? prune(points, count) : count;
    if (count > FEW)
        return sqrt(roll_calipers(points, count));
    double most = 0;
    for (size_t i = 1; i < count; i++)
        for (size_t j = 0; j < i; j++)
            most = greater(most, squared(points[i], points[j]));
    return sqrt(most);
}
