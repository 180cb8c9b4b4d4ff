#include "base/triangulate.h"

#include "base/geometry.h"

#include <math.h>
#include <stdlib.h>

typedef struct corner {
    double x, y;
    int32_t before, after;
    bool queued;
} corner;

/* Only a corner that is not convex can lie in an ear. */
typedef struct dent {
    double x;
    int32_t corner;
} dent;

typedef struct ring {
    corner *corners;
    dent *dents; /* by x */
    int32_t *queue;
    int count, dent_count, head, waiting;
} ring;

void trc_polygon_normal(const double (*corners)[3], int count, double normal[3])
{
    normal[0] = normal[1] = normal[2] = 0;
    for (int i = 2; i < count; i++) {
        double edges[2][3], part[3];
        for (int axis = 0; axis < 3; axis++) {
            edges[0][axis] = corners[i - 1][axis] - corners[0][axis];
            edges[1][axis] = corners[i][axis] - corners[0][axis];
        }
        trc_cross(edges[0], edges[1], part);
        for (int axis = 0; axis < 3; axis++)
            normal[axis] += part[axis];
    }
}

/* Positive to the left. Comparing the products keeps a straight line exactly straight. */
static int turn(const corner *a, const corner *b, const corner *c)
{
    double left = (b->x - a->x) * (c->y - a->y), right = (b->y - a->y) * (c->x - a->x);
    return (left > right) - (left < right);
}

static int turn_at(const ring *ring, int number)
{
    const corner *at = &ring->corners[number];
    return turn(&ring->corners[at->before], at, &ring->corners[at->after]);
}

static int by_x(const void *a, const void *b)
{
    const dent *first = a, *second = b;
    return (first->x > second->x) - (first->x < second->x);
}

static void flatten(const double (*corners)[3], ring *ring)
{
    int count = ring->count;
    double normal[3];
    trc_polygon_normal(corners, count, normal);
    int up = fabs(normal[0]) > fabs(normal[1]) ? 0 : 1;
    up = fabs(normal[up]) > fabs(normal[2]) ? up : 2;
    int x = (up + 1 + (normal[up] < 0)) % 3, y = 3 - up - x;
    for (int i = 0; i < count; i++) {
        ring->corners[i] =
            (corner){corners[i][x], corners[i][y], (i + count - 1) % count, (i + 1) % count, true};
        ring->queue[i] = i;
    }
    for (int i = 0; i < count; i++)
        if (turn_at(ring, i) <= 0 && isfinite(ring->corners[i].x))
            ring->dents[ring->dent_count++] = (dent){ring->corners[i].x, i};
    qsort(ring->dents, ring->dent_count, sizeof(dent), by_x);
}

static bool coincide(const corner *a, const corner *b)
{
    return a->x == b->x && a->y == b->y;
}

static bool is_ear(const ring *ring, int number)
{
    const corner *b = &ring->corners[number], *a = &ring->corners[b->before],
                 *c = &ring->corners[b->after];
    if (turn(a, b, c) <= 0)
        return coincide(a, b) || coincide(b, c) || coincide(c, a);
    double low = fmin(a->x, fmin(b->x, c->x)), high = fmax(a->x, fmax(b->x, c->x));
    int first = 0;
    for (int step = TRC_MAX_POLYGON_CORNERS; step; step /= 2)
        if (first + step <= ring->dent_count && ring->dents[first + step - 1].x < low)
            first += step;
    for (int i = first; i < ring->dent_count && ring->dents[i].x <= high; i++) {
        const corner *p = &ring->corners[ring->dents[i].corner];
        /* The two sides of a bridge to a hole share their corners. */
        if (p->after >= 0 && turn(c, a, p) >= 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 &&
            !coincide(p, a) && !coincide(p, b) && !coincide(p, c))
            return false;
    }
    return true;
}

static void enqueue(ring *ring, int number)
{
    ring->corners[number].queued = true;
    ring->queue[(ring->head + ring->waiting++) % ring->count] = number;
}

static int dequeue(ring *ring)
{
    int number = ring->queue[ring->head];
    ring->head = (ring->head + 1) % ring->count;
    ring->waiting--;
    ring->corners[number].queued = false;
    return number;
}

/* A corner next to the last ear waits for the next round. That keeps triangles plump, where a fan
 * of slivers would slow a ray tracer down. */
static int next_ear(ring *ring, int last)
{
    while (ring->waiting) {
        int number = dequeue(ring);
        if (number == last && ring->waiting)
            enqueue(ring, number);
        else if (is_ear(ring, number))
            return number;
    }
    return last; /* the polygon crosses itself, or has no area left */
}

trc_status trc_triangulate(const double (*corners)[3], int count, trc_buffer *scratch,
                           const int32_t (**triangles)[3], trc_error *error)
{
    static const int32_t whole[1][3] = {{0, 1, 2}};
    *triangles = whole;
    if (count <= 3)
        return TRC_OK;
    if (count > TRC_MAX_POLYGON_CORNERS)
        return trc_fail(error, TRC_TOO_LARGE,
                        "A polygon has %d corners, and the limit is %d. Split it.", count,
                        TRC_MAX_POLYGON_CORNERS);
    TRC_TRY(trc_buffer_reserve(scratch, count, sizeof(corner) + sizeof(dent) + sizeof(int32_t[4]),
                               "a polygon", error));
    ring ring = {.corners = scratch->data, .count = count, .waiting = count};
    ring.dents = (dent *)(ring.corners + count);
    ring.queue = (int32_t *)(ring.dents + count);
    int32_t(*made)[3] = (int32_t(*)[3])(ring.queue + count);
    flatten(corners, &ring);
    for (int i = 0, last = count - 1; i < count - 2; i++) {
        int ear = next_ear(&ring, last);
        corner *at = &ring.corners[ear];
        made[i][0] = at->before, made[i][1] = ear, made[i][2] = last = at->after;
        ring.corners[at->before].after = at->after;
        ring.corners[at->after].before = at->before;
        at->after = -1;
        for (int side = 0; side < 3; side += 2)
            if (!ring.corners[made[i][side]].queued)
                enqueue(&ring, made[i][side]);
    }
    *triangles = (const int32_t(*)[3])made;
    return TRC_OK;
}
