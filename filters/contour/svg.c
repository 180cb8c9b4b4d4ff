#include "contour/svg.h"

#include "anatomy/directions.h"
#include "base/buffer.h"
#include "base/os/file.h"
#include "base/statistics.h"
#include "contour/outlines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Cells in a row with one slice and value. */
typedef struct run {
    double slice, value;
    size_t first, end;
} run;

typedef struct sheet {
    const trc_drawing *drawing;
    trc_list runs; /* by slice, then value */
    trc_buffer points, heads, values;
    size_t value_count;
    trc_outlines *outlines;
    int axis;          /* of the world, that it is seen along */
    double axes[3][3]; /* right, down, and towards the eye */
    double size[2];
} sheet;

static trc_status fail_for_memory(trc_error *error)
{
    return trc_fail(error, TRC_NO_MEMORY,
                    "Not enough memory for the drawing. Choose fewer slices.");
}

static int compare_runs(const void *first, const void *second)
{
    const run *a = first, *b = second;
    if (a->slice != b->slice)
        return a->slice < b->slice ? -1 : 1;
    return a->value != b->value ? (a->value < b->value ? -1 : 1)
                                : (a->first > b->first) - (a->first < b->first);
}

static trc_status find_runs(sheet *s, trc_error *error)
{
    const trc_drawing *drawing = s->drawing;
    for (size_t i = 0; i < drawing->cells.face_count; i++) {
        run own = {drawing->slices ? drawing->slices[i] : 0,
                   drawing->values ? drawing->values[i] : 0, i, i + 1};
        run *last = i ? (run *)s->runs.items + s->runs.count - 1 : NULL;
        if (isnan(own.slice) || isnan(own.value))
            return trc_fail(error, TRC_INVALID, "Cell %zu has NaN for its slice or value.", i);
        if (last && last->slice == own.slice && last->value == own.value)
            last->end++;
        else if (!trc_list_append(&s->runs, &own, sizeof own))
            return fail_for_memory(error);
    }
    TRC_TRY(trc_buffer_reserve(&s->values, s->runs.count, sizeof(double), "the drawing", error));
    for (size_t i = 0; i < s->runs.count; i++)
        ((double *)s->values.data)[i] = ((run *)s->runs.items)[i].value;
    s->value_count = trc_sort_unique(s->values.data, s->runs.count);
    if (s->runs.count)
        qsort(s->runs.items, s->runs.count, sizeof(run), compare_runs);
    return TRC_OK;
}

/* The longest step within a slice; or with `along`, the one that goes furthest aside from that.
 * That is then crossed with `along`. */
static trc_status find_extent(const sheet *s, const double along[3], double best[3],
                              trc_error *error)
{
    const trc_polygons *cells = &s->drawing->cells;
    const run *runs = s->runs.items;
    double anchor[4] = {0}, point[4], most = 0, slice = NAN;
    for (const run *r = runs; r && r < runs + s->runs.count; r++)
        for (int64_t i = trc_index_at(cells->offsets, r->first);
             i < trc_index_at(cells->offsets, r->end); i++) {
            uint64_t number = trc_index_at(cells->corners, i);
            if (number >= cells->point_count)
                return trc_fail(error, TRC_INVALID, "A cell has a point that does not exist.");
            trc_tuples_read(cells->positions, number, 1, point);
            if (r->slice != slice)
                memcpy(anchor, point, sizeof anchor);
            slice = r->slice;
            double way[3] = {point[0] - anchor[0], point[1] - anchor[1], point[2] - anchor[2]},
                   turned[3];
            if (along)
                trc_cross(along, way, turned);
            const double *found = along ? turned : way;
            if (trc_dot(found, found) > most) {
                most = trc_dot(found, found);
                memcpy(best, found, sizeof way);
            }
        }
    return TRC_OK;
}

static bool is_seen_from_feet(const sheet *s)
{
    return s->drawing->patient && s->axis == 2;
}

static trc_status find_axes(sheet *s, trc_error *error)
{
    double(*axes)[3] = s->axes;
    double along[3] = {1, 0, 0}, *normal = memset(axes[2], 0, sizeof axes[2]), twice[3] = {0};
    TRC_TRY(find_extent(s, NULL, along, error));
    double length = trc_normalize(along);
    TRC_TRY(find_extent(s, along, normal, error));
    if (trc_normalize(normal) < 1e-6 * length) {
        trc_cross(along, (double[]){0, fabs(along[2]) > 0.7, fabs(along[2]) <= 0.7}, twice);
        trc_cross(twice, along, normal);
        trc_normalize(normal);
    }
    s->axis = fabs(normal[0]) > fabs(normal[1]) ? 0 : 1;
    s->axis = fabs(normal[s->axis]) > fabs(normal[2]) ? s->axis : 2;
    double sign = (normal[s->axis] < 0) == (s->axis == 1 || is_seen_from_feet(s)) ? 1 : -1;
    for (int i = 0; i < 3; i++)
        normal[i] *= sign;
    trc_cross((double[]){0, is_seen_from_feet(s) ? -1 : s->axis == 2, s->axis != 2}, normal,
              axes[0]);
    trc_normalize(axes[0]);
    trc_cross(axes[0], normal, axes[1]);
    return TRC_OK;
}

/* Leaves each point's height above the sheet after all their places on it. */
static trc_status project(sheet *s, trc_error *error)
{
    const trc_polygons *cells = &s->drawing->cells;
    double(*axes)[3] = s->axes, low[2] = {INFINITY, INFINITY}, point[4];
    TRC_TRY(find_axes(s, error));
    TRC_TRY(trc_buffer_reserve(&s->points, cells->point_count, sizeof(double[3]), "the drawing",
                               error));
    double(*places)[2] = s->points.data, *heights = places[cells->point_count];
    for (size_t i = 0; i < cells->point_count; i++) {
        trc_tuples_read(cells->positions, i, 1, point);
        if (!trc_all_finite(point, 3))
            return trc_fail(error, TRC_INVALID, "Point %zu is not finite. Remove it.", i);
        heights[i] = trc_dot(axes[2], point);
        for (int axis = 0; axis < 2; axis++)
            low[axis] = fmin(low[axis], places[i][axis] = trc_dot(axes[axis], point));
    }
    for (size_t i = 0; i < cells->point_count; i++)
        for (int axis = 0; axis < 2; axis++)
            s->size[axis] = fmax(s->size[axis], places[i][axis] -= low[axis]);
    return TRC_OK;
}

/* `height` is the slice's, or NaN until that is known. */
static trc_status add_run(const sheet *s, const run *run, double *height, trc_error *error)
{
    const trc_polygons *cells = &s->drawing->cells;
    const double *heights = s->outlines->points[cells->point_count];
    bool filled = s->drawing->filled;
    for (size_t cell = run->first; cell < run->end; cell++) {
        int64_t first = trc_index_at(cells->offsets, cell),
                end = trc_index_at(cells->offsets, cell + 1);
        for (int64_t i = first; i < end; i++) {
            int32_t to = (int32_t)trc_index_at(cells->corners, i);
            int32_t from = (int32_t)trc_index_at(cells->corners, i > first ? i - 1
                                                                 : filled  ? end - 1
                                                                           : i);
            *height = isnan(*height) ? heights[to] : *height;
            if (fabs(heights[to] - *height) > 1e-3 * (s->size[0] + s->size[1]))
                return trc_fail(error, TRC_INVALID,
                                "SVG takes flat slices, and these cells are not in one plane. Save "
                                "the output of Marching Squares, or of Slice.");
            if (!trc_outlines_add(s->outlines, from, to, filled))
                return fail_for_memory(error);
        }
    }
    return TRC_OK;
}

static void write_path(FILE *file, const sheet *s, double value)
{
    static const char *const colors[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                         "#e69f00", "#56b4e9", "#6b4c9a", "#555555"};
    const char *color = colors[(trc_count_up_to(s->values.data, s->value_count, value) - 1) % 8];
    (void)fprintf(file,
                  "<path data-value=\"%.15g\" stroke=\"%s\" fill=\"%s\" fill-rule=\"evenodd\" d=\"",
                  value, color, s->drawing->filled ? color : "none");
    const int32_t *paths = s->outlines->paths.items;
    for (size_t i = 0, start = 0; i < s->outlines->paths.count; i++) {
        if (paths[i] < 0) {
            start = i + 1;
        } else if (i > start && paths[i + 1] < 0 && paths[i] == paths[start]) {
            (void)fputs(" Z", file);
        } else {
            const double *point = s->outlines->points[paths[i]];
            (void)fprintf(file, i == start ? "\nM %.9g %.9g" : " L %.9g %.9g", point[0], point[1]);
        }
    }
    (void)fputs("\"/>\n", file);
}

/* Right, bottom, left and top, in the middle of a margin. */
static void write_letters(FILE *file, const sheet *s, double margin)
{
    (void)fprintf(file,
                  "<g id=\"directions\" font-family=\"sans-serif\" font-size=\"%.3g\" "
                  "text-anchor=\"middle\" fill-opacity=\"1\">\n",
                  0.4 * margin);
    for (int side = 0; side < 4; side++) {
        double sign = side < 2 ? 1 : -1, place[2] = {s->size[0] / 2, s->size[1] / 2};
        const double *axis = s->axes[side % 2];
        char letters[4];
        trc_name_direction((double[]){sign * axis[0], sign * axis[1], sign * axis[2]}, letters);
        place[side % 2] += sign * (s->size[side % 2] + margin) / 2;
        (void)fprintf(file, "<text x=\"%.6g\" y=\"%.6g\">%s</text>\n", place[0],
                      place[1] + 0.14 * margin, letters);
    }
    (void)fputs("</g>\n", file);
}

static trc_status write_sheet(FILE *file, const void *context, trc_error *error)
{
    static const char *const views[] = {"+x, with z", "-y, with z", "+z, with y", "-z, with -y"};
    const sheet *s = context;
    double pen = s->size[0] + s->size[1] > 0 ? (s->size[0] + s->size[1]) / 2000 : 1, height = NAN;
    double margin = s->drawing->patient ? 100 * pen : pen;
    double width = s->size[0] + 2 * margin, tall = s->size[1] + 2 * margin;
    (void)fprintf(file,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.9gmm\" height=\"%.9gmm\" "
                  "viewBox=\"%.9g %.9g %.9g %.9g\" stroke-width=\"%.3g\" stroke-linejoin=\"round\" "
                  "fill-opacity=\"0.4\">\n<desc>Seen from %s up.</desc>\n",
                  width, tall, -margin, -margin, width, tall, pen,
                  views[s->axis + is_seen_from_feet(s)]);
    const run *runs = s->runs.items;
    for (size_t i = 0; i < s->runs.count; i++) {
        if (i == 0 || runs[i].slice != runs[i - 1].slice) {
            (void)fprintf(file, "<g id=\"slice-%.15g\">\n", runs[i].slice);
            height = NAN;
        }
        TRC_TRY(add_run(s, &runs[i], &height, error));
        bool ends_slice = i + 1 == s->runs.count || runs[i].slice != runs[i + 1].slice;
        if (!ends_slice && runs[i].value == runs[i + 1].value)
            continue;
        if (!trc_outlines_trace(s->outlines))
            return fail_for_memory(error);
        write_path(file, s, runs[i].value);
        (void)fputs(ends_slice ? "</g>\n" : "", file);
    }
    if (s->drawing->patient)
        write_letters(file, s, margin);
    (void)fputs("</svg>\n", file);
    return TRC_OK;
}

static trc_status draw(const char *path, sheet *s, trc_error *error)
{
    size_t count = s->drawing->cells.point_count;
    TRC_TRY(trc_tuples_check(s->drawing->cells.positions, "positions", error));
    if (count > INT32_MAX)
        return trc_fail(error, TRC_TOO_LARGE,
                        "There are more than 2^31 points. Choose fewer slices.");
    TRC_TRY(find_runs(s, error));
    TRC_TRY(project(s, error));
    TRC_TRY(trc_buffer_reserve(&s->heads, count, sizeof(int32_t), "the drawing", error));
    s->outlines->points = s->points.data;
    s->outlines->heads = memset(s->heads.data, -1, count * sizeof(int32_t));
    return trc_write_whole(path, write_sheet, s, error);
}

trc_status trc_write_svg(const char *path, const trc_drawing *drawing, trc_error *error)
{
    trc_outlines outlines = {0};
    sheet s = {.drawing = drawing, .outlines = &outlines};
    trc_status status = draw(path, &s, error);
    trc_list_free(&outlines.edges);
    trc_list_free(&outlines.paths);
    trc_list_free(&s.runs);
    trc_buffer_free(&s.points);
    trc_buffer_free(&s.heads);
    trc_buffer_free(&s.values);
    return status;
}
