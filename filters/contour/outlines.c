#include "contour/outlines.h"

#include <math.h>

/* It is in a list at each of its ends. */
typedef struct edge {
    int32_t ends[2], next[2];
    bool gone;
} edge;

static bool turns_back(const trc_outlines *outlines, int32_t hinge, int32_t a, int32_t b)
{
    const double *h = outlines->points[hinge], *p = outlines->points[a], *q = outlines->points[b];
    double along = (p[0] - h[0]) * (q[0] - h[0]) + (p[1] - h[1]) * (q[1] - h[1]);
    double across = (p[0] - h[0]) * (q[1] - h[1]) - (p[1] - h[1]) * (q[0] - h[0]);
    return a == b || fabs(across) < 1e-9 * along;
}

/* An edge that has `point` as its `end`, and unless `towards` is -1 lies in that direction. */
static edge *find_edge(const trc_outlines *outlines, int32_t point, int end, int32_t towards)
{
    edge *edges = outlines->edges.items;
    for (int32_t *link = &outlines->heads[point]; *link >= 0;) {
        edge *e = &edges[*link];
        int own = e->ends[0] != point;
        if (e->gone)
            *link = e->next[own];
        else if (own == end && (towards < 0 || turns_back(outlines, point, e->ends[!end], towards)))
            return e;
        else
            link = &e->next[own];
    }
    return NULL;
}

bool trc_outlines_add(trc_outlines *outlines, int32_t from, int32_t to, bool cancels)
{
    for (edge *e; cancels && from != to; e->gone = true)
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

static bool starts_line(const trc_outlines *outlines, int32_t point)
{
    const edge *edges = outlines->edges.items;
    int surplus = 0;
    for (int32_t i = outlines->heads[point]; i >= 0; i = edges[i].next[edges[i].ends[0] != point])
        surplus += edges[i].gone ? 0 : edges[i].ends[0] == point ? 1 : -1;
    return surplus > 0;
}

bool trc_outlines_trace(trc_outlines *outlines)
{
    edge *edges = outlines->edges.items;
    size_t left = 0, count = 0;
    for (size_t i = 0; i < outlines->edges.count; i++)
        left += !edges[i].gone;
    if (!trc_list_reserve(&outlines->paths, 3 * left, sizeof(int32_t)))
        return false;
    int32_t *paths = outlines->paths.items;
    for (int closed = 0; closed < 2; closed++)
        for (size_t i = 0; i < outlines->edges.count; i++) {
            int32_t start = edges[i].ends[0];
            if (edges[i].gone || (!closed && !starts_line(outlines, start)))
                continue;
            paths[count++] = start;
            for (edge *e = &edges[i]; e;) {
                int32_t point = paths[count++] = e->ends[1];
                e->gone = true;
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
