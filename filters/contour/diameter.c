/* A loop's points, and the greatest distance between any two. */
#include "contour/loops.h"

#include <math.h>
#include <stdlib.h>

enum { FEW = 24, MANY = 400 };

static int32_t following(const trc_loops *loops, int32_t link, bool outers)
{
    const trc_link *at = &loops->links[link];
    return at->next != at->loop ? at->next : outers ? loops->tallies[at->loop].next_outer : -1;
}

/* With room after it for roll_calipers(). */
trc_ring TRC_KERNEL(trc_gather_loop)(const trc_loops *loops, int32_t link, bool outers)
{
    trc_ring ring = {0};
    for (int32_t at = link; at >= 0; at = following(loops, at, outers))
        ring.count += trc_path_of(loops, at).fragment->count - 1;
    double *memory = trc_spare(loops->job, ring.count + 1, sizeof(double[6]));
    if (!memory)
        return ring;
    double *xs = ring.x = memory + 1, *ys = ring.y = xs + ring.count + 1;
    for (int32_t at = link; at >= 0; at = following(loops, at, outers)) {
        trc_path path = trc_path_of(loops, at);
        ring.origin = at == link ? trc_path_spot(&path, 0) : ring.origin;
        double wide = loops->job->metric[0], skew = loops->job->metric[1],
               tall = loops->job->metric[2];
        for (int32_t i = 1, count = path.fragment->count; i < count; i++) {
            trc_spot spot = trc_path_spot(&path, i);
            *xs++ = wide * (spot.x - ring.origin.x) + skew * (spot.y - ring.origin.y);
            *ys++ = tall * (spot.y - ring.origin.y);
        }
    }
    ring.x[-1] = xs[-1], ring.y[-1] = ys[-1];
    return ring;
}

static double greater(double a, double b)
{
    return a > b ? a : b;
}

static double squared(trc_spot a, trc_spot b)
{
    return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y);
}

/* Squared. */
static inline double greatest_distance(trc_ring ring, trc_spot from)
{
    double most = 0;
#pragma omp simd reduction(max : most)
    for (ptrdiff_t i = 0; i < ring.count; i++)
        most = greater(squared((trc_spot){ring.x[i], ring.y[i]}, from), most);
    return most;
}

static trc_spot farthest(trc_ring ring, trc_spot from)
{
    double most = greatest_distance(ring, from) * (1 - 1e-12);
    ptrdiff_t i = ring.count - 1;
    while (i && squared((trc_spot){ring.x[i], ring.y[i]}, from) < most)
        i--;
    return (trc_spot){ring.x[i], ring.y[i]};
}

/* Given two points that are far apart, a longer pair's ends must both be far from their middle. */
static ptrdiff_t prune(trc_ring ring)
{
    trc_spot a = farthest(ring, (trc_spot){ring.x[0], ring.y[0]}), b = farthest(ring, a);
    trc_spot middle = {(a.x + b.x) / 2, (a.y + b.y) / 2};
    double least =
        greater(sqrt(squared(a, b)) * (1 - 1e-9) - sqrt(greatest_distance(ring, middle)), 0);
    ptrdiff_t kept = 0;
    for (ptrdiff_t i = 0; i < ring.count; i++) {
        trc_spot point = {ring.x[kept] = ring.x[i], ring.y[kept] = ring.y[i]};
        kept += squared(point, middle) >= least * least;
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

double TRC_KERNEL(trc_diameter_of)(trc_ring ring)
{
    trc_spot *room = (trc_spot *)(ring.y + ring.count);
    ring.count = ring.count > FEW ? prune(ring) : ring.count;
    if (ring.count > MANY) {
        for (ptrdiff_t i = 0; i < ring.count; i++)
            room[i] = (trc_spot){ring.x[i], ring.y[i]};
        return sqrt(roll_calipers(room, ring.count));
    }
    double most = 0;
    while (--ring.count > 0)
        most = greater(most,
                       greatest_distance(ring, (trc_spot){ring.x[ring.count], ring.y[ring.count]}));
    return sqrt(most);
}
