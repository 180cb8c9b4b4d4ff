#include "base/triangulate.h"

#include "base/geometry.h"

#include <math.h>
#include <stdlib.h>

/* A vertex of the projected polygon, in a doubly linked ring. */
typedef struct vertex {
    double x, y;
    int32_t previous, next; /* `next` is -1 once the vertex has been clipped */
    bool queued;
} vertex;

/* A vertex that is not strictly convex. Only such a vertex can lie inside a candidate ear. */
typedef struct reflex_vertex {
    double x;
    int32_t index;
} reflex_vertex;

/* What is left of the polygon. */
typedef struct ring {
    vertex *vertices;
    reflex_vertex *reflex; /* sorted by x */
    int32_t *queue;        /* a circular queue of the vertices that have yet to be tested as ears */
    int count, reflex_count, head, queue_length;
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

/* Returns 1 if a, b, c turn left, -1 if they turn right, and 0 if they are collinear. Comparing the
 * products, rather than subtracting them, keeps collinear points exactly so. */
static int orientation(const vertex *a, const vertex *b, const vertex *c)
{
    double left = (b->x - a->x) * (c->y - a->y), right = (b->y - a->y) * (c->x - a->x);
    return (left > right) - (left < right);
}

static int orientation_at(const ring *ring, int number)
{
    const vertex *at = &ring->vertices[number];
    return orientation(&ring->vertices[at->previous], at, &ring->vertices[at->next]);
}

static int by_x(const void *a, const void *b)
{
    const reflex_vertex *first = a, *second = b;
    return (first->x > second->x) - (first->x < second->x);
}

/* Projects the polygon along its normal's dominant axis, so that it runs anticlockwise. Then queues
 * every vertex, and lists the reflex ones. */
static void project(const double (*corners)[3], ring *ring)
{
    int count = ring->count;
    double normal[3];
    trc_polygon_normal(corners, count, normal);
    int dominant = fabs(normal[0]) > fabs(normal[1]) ? 0 : 1;
    dominant = fabs(normal[dominant]) > fabs(normal[2]) ? dominant : 2;
    int x = (dominant + 1 + (normal[dominant] < 0)) % 3, y = 3 - dominant - x;
    for (int i = 0; i < count; i++) {
        ring->vertices[i] =
            (vertex){corners[i][x], corners[i][y], (i + count - 1) % count, (i + 1) % count, true};
        ring->queue[i] = i;
    }
    for (int i = 0; i < count; i++)
        if (orientation_at(ring, i) <= 0 && isfinite(ring->vertices[i].x))
            ring->reflex[ring->reflex_count++] = (reflex_vertex){ring->vertices[i].x, i};
    qsort(ring->reflex, ring->reflex_count, sizeof(reflex_vertex), by_x);
}

static bool coincide(const vertex *a, const vertex *b)
{
    return a->x == b->x && a->y == b->y;
}

/* Returns whether the triangle of a vertex and its two neighbours can be clipped: it is convex and
 * contains no other vertex, or two of its corners coincide. */
static bool is_ear(const ring *ring, int number)
{
    const vertex *b = &ring->vertices[number], *a = &ring->vertices[b->previous],
                 *c = &ring->vertices[b->next];
    if (orientation(a, b, c) <= 0)
        return coincide(a, b) || coincide(b, c) || coincide(c, a);
    double low = fmin(a->x, fmin(b->x, c->x)), high = fmax(a->x, fmax(b->x, c->x));
    /* A binary search finds the first reflex vertex within the triangle's range of x. */
    int first = 0;
    for (int step = TRC_MAX_POLYGON_CORNERS; step; step /= 2)
        if (first + step <= ring->reflex_count && ring->reflex[first + step - 1].x < low)
            first += step;
    for (int i = first; i < ring->reflex_count && ring->reflex[i].x <= high; i++) {
        const vertex *p = &ring->vertices[ring->reflex[i].index];
        /* A vertex on one of the triangle's corners does not count. The two sides of a bridge to a
         * hole have such vertices. */
        if (p->next >= 0 && orientation(c, a, p) >= 0 && orientation(a, b, p) >= 0 &&
            orientation(b, c, p) >= 0 && !coincide(p, a) && !coincide(p, b) && !coincide(p, c))
            return false;
    }
    return true;
}

static void enqueue(ring *ring, int number)
{
    ring->vertices[number].queued = true;
    ring->queue[(ring->head + ring->queue_length++) % ring->count] = number;
}

static int dequeue(ring *ring)
{
    int number = ring->queue[ring->head];
    ring->head = (ring->head + 1) % ring->count;
    ring->queue_length--;
    ring->vertices[number].queued = false;
    return number;
}

/* Returns the next vertex to clip. `last`, which follows the previous ear, goes to the back of the
 * queue. That avoids a fan of slivers, which would slow a ray tracer down. */
static int next_ear(ring *ring, int last)
{
    while (ring->queue_length) {
        int number = dequeue(ring);
        if (number == last && ring->queue_length)
            enqueue(ring, number);
        else if (is_ear(ring, number))
            return number;
    }
    return last; /* the polygon crosses itself, or has no area left */
}

trc_status trc_triangulate(const double (*corners)[3], int count, trc_buffer *scratch,
                           const int32_t (**triangles)[3], trc_error *error)
{
    static const int32_t one_triangle[1][3] = {{0, 1, 2}};
    *triangles = one_triangle;
    if (count <= 3)
        return TRC_OK;
    if (count > TRC_MAX_POLYGON_CORNERS)
        return trc_fail(error, TRC_TOO_LARGE,
                        "A polygon has %d corners, and the limit is %d. Split it.", count,
                        TRC_MAX_POLYGON_CORNERS);
    TRC_TRY(trc_buffer_reserve(scratch, count,
                               sizeof(vertex) + sizeof(reflex_vertex) + sizeof(int32_t[4]),
                               "a polygon", error));
    ring ring = {.vertices = scratch->data, .count = count, .queue_length = count};
    ring.reflex = (reflex_vertex *)(ring.vertices + count);
    ring.queue = (int32_t *)(ring.reflex + count);
    int32_t(*result)[3] = (int32_t(*)[3])(ring.queue + count);
    project(corners, &ring);
    for (int i = 0, last = count - 1; i < count - 2; i++) {
        int ear = next_ear(&ring, last);
        vertex *at = &ring.vertices[ear];
        result[i][0] = at->previous, result[i][1] = ear, result[i][2] = last = at->next;
        ring.vertices[at->previous].next = at->next;
        ring.vertices[at->next].previous = at->previous;
        at->next = -1;
        for (int side = 0; side < 3; side += 2)
            if (!ring.vertices[result[i][side]].queued)
                enqueue(&ring, result[i][side]);
    }
    *triangles = (const int32_t(*)[3])result;
    return TRC_OK;
}
