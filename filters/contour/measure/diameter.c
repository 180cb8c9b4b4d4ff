/* Finds the diameter of a ring: the greatest distance between two of its points. */
#include "contour/measure/ring.h"

#include <math.h>
#include <stdlib.h>

/* A ring of more than FEW points is pruned first. If more than MANY are left, rotating calipers
 * beat a comparison of all pairs. */
enum { FEW = 24, MANY = 400 };

static double greater(double a, double b)
{
    return a > b ? a : b;
}

static double squared_distance(trc_slice_point a, trc_slice_point b)
{
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

/* Returns the squared distance from `from` to the ring's farthest point. */
static inline double greatest_distance(trc_contour_ring ring, trc_slice_point from)
{
    double most = 0;
#pragma omp simd reduction(max : most)
    for (ptrdiff_t i = 0; i < ring.count; i++)
        most = greater(squared_distance((trc_slice_point){ring.x[i], ring.y[i]}, from), most);
    return most;
}

static trc_slice_point farthest(trc_contour_ring ring, trc_slice_point from)
{
    double most = greatest_distance(ring, from) * (1 - 1e-12);
    ptrdiff_t i = ring.count - 1;
    while (i && squared_distance((trc_slice_point){ring.x[i], ring.y[i]}, from) < most)
        i--;
    return (trc_slice_point){ring.x[i], ring.y[i]};
}

/* Drops the points that cannot be an end of the diameter, and returns how many are left. It first
 * finds two points that are far apart. By the triangle inequality, both ends of any longer pair lie
 * far from the middle of those two. */
static ptrdiff_t prune(trc_contour_ring ring)
{
    trc_slice_point a = farthest(ring, (trc_slice_point){ring.x[0], ring.y[0]}),
                    b = farthest(ring, a);
    trc_slice_point middle = {(a.x + b.x) / 2, (a.y + b.y) / 2};
    double least = greater(
        sqrt(squared_distance(a, b)) * (1 - 1e-9) - sqrt(greatest_distance(ring, middle)), 0);
    ptrdiff_t kept = 0;
    for (ptrdiff_t i = 0; i < ring.count; i++) {
        trc_slice_point point = {ring.x[kept] = ring.x[i], ring.y[kept] = ring.y[i]};
        kept += squared_distance(point, middle) >= least * least;
    }
    return kept;
}

static int by_x(const void *first, const void *second)
{
    const trc_slice_point *a = first, *b = second;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

/* Returns the cross product of b - a and d - c, which is positive for a left turn. */
static double turn(trc_slice_point a, trc_slice_point b, trc_slice_point c, trc_slice_point d)
{
    return (b.x - a.x) * (d.y - c.y) - (b.y - a.y) * (d.x - c.x);
}

/* Returns the squared diameter by rotating calipers. It finds the lower and upper convex hulls
 * (Andrew, 1979), and rolls two parallel lines round them. `points` needs room for twice
 * `count`. */
static double rotating_calipers(trc_slice_point *points, size_t count)
{
    qsort(points, count, sizeof *points, by_x);
    trc_slice_point *lower = points + count, *upper = points;
    size_t lows = 0, highs = 0;
    for (size_t i = 0; i < count; i++) {
        trc_slice_point p = points[i];
        while (lows > 1 && turn(lower[lows - 2], lower[lows - 1], lower[lows - 1], p) <= 0)
            lows--;
        while (highs > 1 && turn(upper[highs - 2], upper[highs - 1], upper[highs - 1], p) >= 0)
            highs--;
        lower[lows++] = upper[highs++] = p;
    }
    double most = 0;
    for (size_t i = 0, j = lows - 1;;) {
        most = greater(most, squared_distance(upper[i], lower[j]));
        if (i + 1 == highs && j == 0)
            return most;
        if (j == 0 || (i + 1 < highs && turn(lower[j - 1], lower[j], upper[i], upper[i + 1]) > 0))
            i++;
        else
            j--;
    }
}

double TRC_KERNEL(trc_ring_diameter)(trc_contour_ring ring)
{
    trc_slice_point *scratch = (trc_slice_point *)(ring.y + ring.count);
    ring.count = ring.count > FEW ? prune(ring) : ring.count;
    if (ring.count > MANY) {
        for (ptrdiff_t i = 0; i < ring.count; i++)
            scratch[i] = (trc_slice_point){ring.x[i], ring.y[i]};
        return sqrt(rotating_calipers(scratch, ring.count));
    }
    double most = 0;
    while (--ring.count > 0)
        most = greater(most, greatest_distance(
                                 ring, (trc_slice_point){ring.x[ring.count], ring.y[ring.count]}));
    return sqrt(most);
}
