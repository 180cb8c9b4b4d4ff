/* Collects polylines as outlines, and closes those that end at the edge of a slice. */
#include "overlay/structures.h"

#include "base/statistics.h"

#include <math.h>
#include <stdlib.h>

void trc_structures_free(trc_structures *structures)
{
    trc_list_free(&structures->points);
    trc_list_free(&structures->outlines);
}

double trc_outline_area(const trc_structures *structures, const trc_outline *outline,
                        double normal[3])
{
    const double *points = trc_outline_points(structures, outline);
    normal[0] = normal[1] = normal[2] = 0;
    for (ptrdiff_t i = 0; i < outline->count; i++) {
        const double *a = points + 3 * i, *b = i + 1 < outline->count ? a + 3 : points;
        normal[0] += (a[1] - b[1]) * (a[2] + b[2] - 2 * points[2]);
        normal[1] += (a[2] - b[2]) * (a[0] + b[0] - 2 * points[0]);
        normal[2] += (a[0] - b[0]) * (a[1] + b[1] - 2 * points[1]);
    }
    return trc_normalize(normal) / 2;
}

int trc_find_slice_at(const trc_slice_planes *slices, double offset)
{
    const double *offsets = slices->offsets;
    const int last = slices->count - 1;
    int slice = (int)trc_count_up_to(offsets, slices->count, offset);
    slice -= slice > last || (slice > 0 && offset - offsets[slice - 1] < offsets[slice] - offset);
    /* The reader leaves slices where they are if they lie this close to an even grid. */
    const double near =
        last > 0 ? 0.16 * fabs(offsets[slice] - offsets[slice ? slice - 1 : 1]) : 0.1;
    return slice >= 0 && fabs(offset - offsets[slice]) <= near ? slice : -1;
}

int trc_find_outline_slice(const trc_structures *structures, size_t number,
                           const trc_slice_planes *slices)
{
    const trc_outline *outline = (const trc_outline *)structures->outlines.items + number;
    const double *points = trc_outline_points(structures, outline);
    const int slice = trc_find_slice_at(slices, trc_dot(points, slices->normal));
    for (ptrdiff_t i = 1; i < outline->count; i++)
        if (trc_find_slice_at(slices, trc_dot(points + 3 * i, slices->normal)) != slice)
            return -1;
    return slice;
}

/* A place on the edge of a slice is a number from 0 to 4 that goes round it anticlockwise, and is
 * whole at its corners. */
typedef struct open_line {
    size_t number;
    int label, slice;
    double ends[2];
    bool is_used;
} open_line;

typedef struct collector {
    trc_structures *structures;
    const trc_polygons *lines;
    trc_matrix to_world, to_slice; /* the slice's coordinates are right-handed indices */
    double last[2];                /* the last index along each of its axes */
    size_t first_point;            /* of the outline that is being made */
    bool fits;
} collector;

static void read_point(const trc_polygons *lines, int64_t corner, double point[3])
{
    trc_tuples_read(lines->positions, (size_t)trc_index_at(lines->corners, corner), 1, point);
}

static void append_point(collector *c, const double point[3])
{
    c->fits = c->fits && trc_list_append(&c->structures->points, point, sizeof(double[3]));
}

static void append_line(collector *c, size_t number, int left_out)
{
    const int64_t end = trc_index_at(c->lines->offsets, number + 1) - left_out;
    for (int64_t corner = trc_index_at(c->lines->offsets, number); corner < end; corner++) {
        double point[3];
        read_point(c->lines, corner, point);
        append_point(c, point);
    }
}

static void finish_outline(collector *c, int label)
{
    const size_t end = c->structures->points.count;
    const trc_outline outline = {c->first_point, (int32_t)(end - c->first_point), label};
    c->fits = c->fits && trc_list_append(&c->structures->outlines, &outline, sizeof outline);
    c->first_point = end;
}

/* Returns the place of `point` on the edge, or NaN if it lies elsewhere. */
static double find_place(const collector *c, const double point[3], int *slice)
{
    const double near = 1e-3;
    double at[3];
    trc_matrix_apply(&c->to_slice, point, at);
    *slice = (int)fmin(fmax(round(at[2]), -1e9), 1e9);
    const double x = (at[0] + 0.5) / (c->last[0] + 1), y = (at[1] + 0.5) / (c->last[1] + 1);
    if (!(fabs(at[2] - *slice) < near))
        return NAN;
    if (fabs(at[1]) < near)
        return x;
    if (fabs(at[0] - c->last[0]) < near)
        return 1 + y;
    if (fabs(at[1] - c->last[1]) < near)
        return 3 - x;
    return fabs(at[0]) < near ? 4 - y : NAN;
}

/* The edge lies half a voxel beyond the outermost voxels' centres, so that those are inside. */
static void append_place(collector *c, double place, int slice)
{
    place = fmod(place, 4);
    const double x = fmin(fmax(1.5 - fabs(place - 1.5), 0), 1),
                 y = fmin(fmax(1.5 - fabs(place - 2.5), 0), 1);
    double point[3];
    trc_matrix_apply(&c->to_world,
                     (double[]){x * (c->last[0] + 1) - 0.5, y * (c->last[1] + 1) - 0.5, slice},
                     point);
    append_point(c, point);
}

static int compare_open_lines(const void *first, const void *second)
{
    const open_line *a = first, *b = second;
    if (a->slice != b->slice || a->label != b->label)
        return a->slice != b->slice ? a->slice - b->slice : a->label - b->label;
    return (a->ends[0] > b->ends[0]) - (a->ends[0] < b->ends[0]);
}

/* Joins lines that are sorted by their starts. From each end, it follows the edge to the next
 * start. */
static void close_along_edge(collector *c, open_line *lines, size_t count)
{
    for (size_t first = 0; first < count; first++) {
        if (lines[first].is_used)
            continue;
        for (open_line *own = &lines[first]; !own->is_used;) {
            own->is_used = true;
            append_line(c, own->number, 0);
            size_t next = 0;
            while (next < count && lines[next].ends[0] < own->ends[1])
                next++;
            const double until = next < count ? lines[next].ends[0] : lines[0].ends[0] + 4;
            append_place(c, own->ends[1], own->slice);
            for (int corner = (int)own->ends[1] + 1; corner < until; corner++)
                append_place(c, corner, own->slice);
            append_place(c, until, own->slice);
            own = &lines[next % count];
        }
        finish_outline(c, lines[first].label);
    }
}

static void describe_slices(collector *c, const trc_volume *grid)
{
    const double(*m)[4] = grid->index_to_world.m;
    double normal[3];
    trc_cross(m[0], m[1], normal);
    trc_matrix mirror = trc_matrix_identity();
    if (trc_dot(normal, m[2]) < 0)
        mirror.m[0][0] = -1, mirror.m[0][3] = grid->size[0] - 1;
    c->to_world = trc_matrix_multiply(&grid->index_to_world, &mirror);
    trc_matrix_invert(&c->to_world, &c->to_slice);
    c->last[0] = grid->size[0] - 1, c->last[1] = grid->size[1] - 1;
}

/* Appends the closed lines, and lists the open ones. Returns false if one cannot be closed. */
static bool sort_out_lines(collector *c, const int32_t *labels, bool has_grid, trc_list *open)
{
    for (size_t i = 0; i < c->lines->face_count; i++) {
        const int64_t first = trc_index_at(c->lines->offsets, i),
                      end = trc_index_at(c->lines->offsets, i + 1);
        if (end - first < 2)
            continue;
        double ends[2][3];
        read_point(c->lines, first, ends[0]);
        read_point(c->lines, end - 1, ends[1]);
        if (ends[0][0] == ends[1][0] && ends[0][1] == ends[1][1] && ends[0][2] == ends[1][2]) {
            append_line(c, i, 1);
            finish_outline(c, labels[i]);
            continue;
        }
        open_line line = {i, labels[i], .ends = {NAN, NAN}};
        int slices[2] = {0};
        for (int side = 0; has_grid && side < 2; side++)
            line.ends[side] = find_place(c, ends[side], &slices[side]);
        if (isnan(line.ends[0] + line.ends[1]) || slices[0] != slices[1])
            return false;
        line.slice = slices[0];
        c->fits = c->fits && trc_list_append(open, &line, sizeof line);
    }
    return true;
}

trc_status trc_structures_add(trc_structures *structures, const trc_polygons *lines,
                              const int32_t *labels, const trc_volume *grid, trc_error *error)
{
    for (size_t i = 0; i < lines->face_count; i++)
        if (labels[i] < 1 || labels[i] > TRC_MAX_LABEL)
            return trc_fail(error, TRC_INVALID, "An outline has the label %d. Give from 1 to %d.",
                            labels[i], TRC_MAX_LABEL);
    collector c = {structures, lines, .first_point = structures->points.count, .fits = true};
    if (grid)
        describe_slices(&c, grid);
    trc_list list = {0};
    const bool can_close = sort_out_lines(&c, labels, grid != NULL, &list);
    open_line *open = list.items;
    if (list.count)
        qsort(open, list.count, sizeof *open, compare_open_lines);
    for (size_t first = 0, end = 0; can_close && first < list.count; first = end) {
        while (end < list.count && open[end].slice == open[first].slice &&
               open[end].label == open[first].label)
            end++;
        close_along_edge(&c, open + first, end - first);
    }
    trc_list_free(&list);
    if (!can_close)
        return trc_fail(error, TRC_INVALID,
                        "An outline is not closed. In Marching Squares, turn on Join Lines and "
                        "set Slice Axis to K.");
    return c.fits ? TRC_OK
                  : trc_fail(error, TRC_NO_MEMORY,
                             "Not enough memory for the outlines. Close other data.");
}
