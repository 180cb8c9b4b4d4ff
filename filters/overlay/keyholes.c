/* Finds which outlines of a plane are holes, and joins each to the outline around it. */
#include "overlay/structures.h"

#include <math.h>
#include <stdlib.h>

typedef struct ring {
    const double *points;
    int count, label;
    double area, normal[3];
    double low[2], high[2];   /* its bounds in the two axes that the plane is projected on */
    const struct ring *outer; /* set if it is a hole */
    int door;                 /* the point of `outer` at which its keyhole starts */
} ring;

/* Sorts by label, and then with the largest first. */
static int compare_sizes(const void *first, const void *second)
{
    const ring *a = first, *b = second;
    if (a->label != b->label)
        return a->label - b->label;
    return a->area != b->area ? a->area < b->area ? 1 : -1 : a->points < b->points ? -1 : 1;
}

static int compare_doors(const void *first, const void *second)
{
    const ring *a = *(const ring *const *)first, *b = *(const ring *const *)second;
    if (a->outer != b->outer)
        return a->outer < b->outer ? -1 : 1;
    return a->door != b->door ? a->door - b->door : a < b ? -1 : 1;
}

static bool encloses(const ring *outer, const ring *inner, const int axes[2])
{
    for (int i = 0; i < 2; i++)
        if (inner->low[i] < outer->low[i] || inner->high[i] > outer->high[i])
            return false;
    /* The middle of an edge is tested, since two outlines may share a point. */
    const double *p = inner->points;
    const double x = (p[axes[0]] + p[3 + axes[0]]) / 2, y = (p[axes[1]] + p[3 + axes[1]]) / 2;
    bool is_inside = false;
    for (ptrdiff_t i = 0; i < outer->count; i++) {
        const double *a = outer->points + 3 * i, *b = outer->points + 3 * ((i + 1) % outer->count);
        if ((a[axes[1]] > y) != (b[axes[1]] > y))
            is_inside ^= x < a[axes[0]] + (b[axes[0]] - a[axes[0]]) * (y - a[axes[1]]) /
                                              (b[axes[1]] - a[axes[1]]);
    }
    return is_inside;
}

static int nearest_point(const ring *outer, const double point[3])
{
    int nearest = 0;
    double least = INFINITY;
    for (int i = 0; i < outer->count; i++) {
        const double *p = outer->points + (ptrdiff_t)3 * i;
        const double way[3] = {p[0] - point[0], p[1] - point[1], p[2] - point[2]};
        if (trc_dot(way, way) < least)
            least = trc_dot(way, way), nearest = i;
    }
    return nearest;
}

/* Lists the holes, and returns their number. The smallest outline around a hole is not one itself.
 */
static size_t find_holes(ring *rings, size_t count, const ring **holes)
{
    size_t found = 0;
    for (ring *own = rings; own < rings + count; own++) {
        const double *n = rings->normal;
        const int across = fabs(n[0]) > fmax(fabs(n[1]), fabs(n[2])) ? 0
                           : fabs(n[1]) > fabs(n[2])                 ? 1
                                                                     : 2;
        const int axes[2] = {(across + 1) % 3, (across + 2) % 3};
        for (int side = 0; side < 2; side++) {
            own->low[side] = INFINITY, own->high[side] = -INFINITY;
            for (ptrdiff_t i = 0; i < own->count; i++) {
                own->low[side] = fmin(own->low[side], own->points[3 * i + axes[side]]);
                own->high[side] = fmax(own->high[side], own->points[3 * i + axes[side]]);
            }
        }
        const ring *around = NULL;
        for (const ring *other = own; !around && other > rings && other[-1].label == own->label;)
            if (encloses(--other, own, axes))
                around = other;
        if (around && !around->outer) {
            own->outer = around;
            own->door = nearest_point(around, own->points);
            holes[found++] = own;
        }
    }
    qsort((void *)holes, found, sizeof(const ring *), compare_doors);
    return found;
}

static bool append_point(trc_structures *joined, const ring *own, int number)
{
    return trc_list_append(&joined->points, own->points + (ptrdiff_t)3 * (number % own->count),
                           sizeof(double[3]));
}

/* Goes into a hole, round it against the way of the outer outline, and back out. */
static bool append_hole(trc_structures *joined, const ring *hole)
{
    const bool is_reversed = trc_dot(hole->normal, hole->outer->normal) > 0;
    bool fits = true;
    for (int i = 0; fits && i <= hole->count; i++)
        fits = append_point(joined, hole, is_reversed ? hole->count - i : i);
    return fits && append_point(joined, hole->outer, hole->door);
}

static bool join(ring *rings, size_t count, const ring **holes, trc_structures *joined)
{
    qsort(rings, count, sizeof *rings, compare_sizes);
    const ring **end = holes + find_holes(rings, count, holes);
    bool fits = true;
    for (const ring *own = rings; fits && own < rings + count; own++) {
        trc_outline outline = {joined->points.count, 0, own->label};
        for (int i = 0; fits && !own->outer && i < own->count; i++) {
            fits = append_point(joined, own, i);
            while (fits && holes < end && (*holes)->outer == own && (*holes)->door == i)
                fits = append_hole(joined, *holes++);
        }
        outline.count = (int32_t)(joined->points.count - outline.first);
        fits = fits && (own->outer || trc_list_append(&joined->outlines, &outline, sizeof outline));
    }
    return fits;
}

trc_status trc_structures_cut_keyholes(const trc_structures *structures, const size_t *numbers,
                                       size_t count, trc_structures *joined, trc_error *error)
{
    ring *rings = calloc(count + 1, sizeof *rings);
    const ring **holes = (const ring **)calloc(count + 1, sizeof(const ring *));
    size_t kept = 0;
    for (size_t i = 0; rings && i < count; i++) {
        const trc_outline *outline = (const trc_outline *)structures->outlines.items + numbers[i];
        ring *own = &rings[kept];
        *own = (ring){trc_outline_points(structures, outline), outline->count,
                      .label = outline->label};
        own->area = trc_outline_area(structures, outline, own->normal);
        kept += own->area > 0;
    }
    const bool fits = rings && holes && join(rings, kept, holes, joined);
    free(rings);
    free((void *)holes);
    return fits ? TRC_OK
                : trc_fail(error, TRC_NO_MEMORY,
                           "Not enough memory for the outlines. Close other data.");
}
