#include "contour/svg/outlines.h"

#include <math.h>

/* A directed edge from `ends[0]` to `ends[1]`. It is in the linked list of each of those points,
 * and `next` continues each list. */
typedef struct edge {
    int32_t ends[2], next[2];
    bool removed;
} edge;

/* Returns whether points `a` and `b` lie in the same direction from `hinge`. */
static bool same_direction(const trc_outlines *outlines, int32_t hinge, int32_t a, int32_t b)
{
    const double *h = outlines->points[hinge], *p = outlines->points[a], *q = outlines->points[b];
    double along = (p[0] - h[0]) * (q[0] - h[0]) + (p[1] - h[1]) * (q[1] - h[1]);
    double across = (p[0] - h[0]) * (q[1] - h[1]) - (p[1] - h[1]) * (q[0] - h[0]);
    return a == b || fabs(across) < 1e-9 * along;
}

/* Finds an edge that starts (`end` is 0) or ends (1) at `point`, or returns NULL. Unless `towards`
 * is -1, the edge must lie in the direction of that point. Removed edges are unlinked on the
 * way. */
static edge *find_edge(const trc_outlines *outlines, int32_t point, int end, int32_t towards)
{
    edge *edges = outlines->edges.items;
    for (int32_t *link = &outlines->heads[point]; *link >= 0;) {
        edge *e = &edges[*link];
        int own = e->ends[0] != point;
        if (e->removed)
            *link = e->next[own];
        else if (own == end &&
                 (towards < 0 || same_direction(outlines, point, e->ends[!end], towards)))
            return e;
        else
            link = &e->next[own];
    }
    return NULL;
}

bool trc_outlines_add(trc_outlines *outlines, int32_t from, int32_t to, bool cancels)
{
    /* Each edge that runs back along the new one is removed, and the new one becomes what is left
     * of the two. */
    for (edge *e; cancels && from != to; e->removed = true)
        if ((e = find_edge(outlines, to, 0, from)))
            to = e->ends[1];
        else if ((e = find_edge(outlines, from, 1, to)))
            from = e->ends[0];
        else
            break;
    if (from == to)
        return true;
    edge added = {{from, to}, {outlines->heads[from], outlines->heads[to]}, false};
    if (outlines->edges.count == INT32_MAX ||
        !trc_list_append(&outlines->edges, &added, sizeof added))
        return false;
    outlines->heads[from] = outlines->heads[to] = (int32_t)outlines->edges.count - 1;
    return true;
}

/* Returns whether more edges leave `point` than arrive at it. */
static bool starts_line(const trc_outlines *outlines, int32_t point)
{
    const edge *edges = outlines->edges.items;
    int surplus = 0;
    for (int32_t i = outlines->heads[point]; i >= 0; i = edges[i].next[edges[i].ends[0] != point])
        surplus += edges[i].removed ? 0 : edges[i].ends[0] == point ? 1 : -1;
    return surplus > 0;
}

bool trc_outlines_trace(trc_outlines *outlines)
{
    edge *edges = outlines->edges.items;
    size_t left = 0, count = 0;
    for (size_t i = 0; i < outlines->edges.count; i++)
        left += !edges[i].removed;
    if (!trc_list_reserve(&outlines->paths, 3 * left, sizeof(int32_t)))
        return false;
    int32_t *paths = outlines->paths.items;
    /* Open paths are traced first, from their starts. The edges that are left form closed paths. */
    for (int closed = 0; closed < 2; closed++)
        for (size_t i = 0; i < outlines->edges.count; i++) {
            int32_t start = edges[i].ends[0];
            if (edges[i].removed || (!closed && !starts_line(outlines, start)))
                continue;
            paths[count++] = start;
            for (edge *e = &edges[i]; e;) {
                int32_t point = paths[count++] = e->ends[1];
                e->removed = true;
                e = closed && point == start ? NULL : find_edge(outlines, point, 0, -1);
            }
            paths[count++] = -1;
        }
    for (size_t i = 0; i < outlines->edges.count; i++)
        outlines->heads[edges[i].ends[0]] = outlines->heads[edges[i].ends[1]] = -1;
    outlines->edges.count = 0;
    outlines->paths.count = count;
    return true;
}
