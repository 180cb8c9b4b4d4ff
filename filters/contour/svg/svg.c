/* Writes an SVG file in three steps: it sorts the cells by slice and value, projects their points
 * onto the page, and traces a path for each value of each slice. */
#include "contour/svg.h"

#include "anatomy/directions.h"
#include "base/buffer.h"
#include "base/os/file.h"
#include "base/statistics.h"
#include "contour/svg/outlines.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Consecutive cells that have the same slice and value. */
typedef struct run {
    double slice, value;
    size_t first, end;
} run;

typedef struct page {
    const trc_drawing *drawing;
    trc_list runs; /* sorted by slice, then by value */
    trc_buffer points, heads, values;
    size_t value_count;
    trc_outlines *outlines;
    int axis;          /* the world axis nearest to the direction of view */
    double axes[3][3]; /* unit vectors: right, down, and towards the viewer */
    double size[2];
} page;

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

static trc_status find_runs(page *p, trc_error *error)
{
    const trc_drawing *drawing = p->drawing;
    for (size_t i = 0; i < drawing->cells.face_count; i++) {
        run own = {drawing->slices ? drawing->slices[i] : 0,
                   drawing->values ? drawing->values[i] : 0, i, i + 1};
        run *last = i ? (run *)p->runs.items + p->runs.count - 1 : NULL;
        if (isnan(own.slice) || isnan(own.value))
            return trc_fail(error, TRC_INVALID, "Cell %zu has NaN for its slice or value.", i);
        if (last && last->slice == own.slice && last->value == own.value)
            last->end++;
        else if (!trc_list_append(&p->runs, &own, sizeof own))
            return fail_for_memory(error);
    }
    TRC_TRY(trc_buffer_reserve(&p->values, p->runs.count, sizeof(double), "the drawing", error));
    for (size_t i = 0; i < p->runs.count; i++)
        ((double *)p->values.data)[i] = ((run *)p->runs.items)[i].value;
    p->value_count = trc_sort_unique(p->values.data, p->runs.count);
    if (p->runs.count)
        qsort(p->runs.items, p->runs.count, sizeof(run), compare_runs);
    return TRC_OK;
}

/* Helps to find the slices' plane. If `along` is NULL, it sets `best` to the longest vector from a
 * slice's first point to another of its points. Otherwise it sets `best` to the longest cross
 * product of `along` with such a vector, which is a normal. It also checks the cells' point
 * indices. */
static trc_status find_extent(const page *p, const double along[3], double best[3],
                              trc_error *error)
{
    const trc_polygons *cells = &p->drawing->cells;
    const run *runs = p->runs.items;
    double anchor[4] = {0}, point[4], most = 0, slice = NAN;
    for (const run *r = runs; r && r < runs + p->runs.count; r++)
        for (int64_t i = trc_index_at(cells->offsets, r->first);
             i < trc_index_at(cells->offsets, r->end); i++) {
            uint64_t number = trc_index_at(cells->corners, i);
            if (number >= cells->point_count)
                return trc_fail(error, TRC_INVALID, "A cell has a point that does not exist.");
            trc_tuples_read(cells->positions, number, 1, point);
            if (r->slice != slice)
                memcpy(anchor, point, sizeof anchor);
            slice = r->slice;
            double offset[3] = {point[0] - anchor[0], point[1] - anchor[1], point[2] - anchor[2]},
                   crossed[3];
            if (along)
                trc_cross(along, offset, crossed);
            const double *found = along ? crossed : offset;
            if (trc_dot(found, found) > most) {
                most = trc_dot(found, found);
                memcpy(best, found, sizeof offset);
            }
        }
    return TRC_OK;
}

static bool is_seen_from_feet(const page *p)
{
    return p->drawing->patient && p->axis == 2;
}

/* Chooses the page's axes from the slices' normal, by the conventions in svg.h. */
static trc_status find_axes(page *p, trc_error *error)
{
    double(*axes)[3] = p->axes;
    double along[3] = {1, 0, 0}, *normal = memset(axes[2], 0, sizeof axes[2]), sideways[3] = {0};
    TRC_TRY(find_extent(p, NULL, along, error));
    double length = trc_normalize(along);
    TRC_TRY(find_extent(p, along, normal, error));
    /* If all points lie on one line, any plane through that line will do. */
    if (trc_normalize(normal) < 1e-6 * length) {
        trc_cross(along, (double[]){0, fabs(along[2]) > 0.7, fabs(along[2]) <= 0.7}, sideways);
        trc_cross(sideways, along, normal);
        trc_normalize(normal);
    }
    p->axis = fabs(normal[0]) > fabs(normal[1]) ? 0 : 1;
    p->axis = fabs(normal[p->axis]) > fabs(normal[2]) ? p->axis : 2;
    double sign = (normal[p->axis] < 0) == (p->axis == 1 || is_seen_from_feet(p)) ? 1 : -1;
    for (int i = 0; i < 3; i++)
        normal[i] *= sign;
    trc_cross((double[]){0, is_seen_from_feet(p) ? -1 : p->axis == 2, p->axis != 2}, normal,
              axes[0]);
    trc_normalize(axes[0]);
    trc_cross(axes[0], normal, axes[1]);
    return TRC_OK;
}

/* Projects the points onto the page, and finds the page's size. `points` gets all the 2D positions,
 * followed by each point's height above the page. */
static trc_status project(page *p, trc_error *error)
{
    const trc_polygons *cells = &p->drawing->cells;
    double(*axes)[3] = p->axes, low[2] = {INFINITY, INFINITY}, point[4];
    TRC_TRY(find_axes(p, error));
    TRC_TRY(trc_buffer_reserve(&p->points, cells->point_count, sizeof(double[3]), "the drawing",
                               error));
    double(*positions)[2] = p->points.data, *heights = positions[cells->point_count];
    for (size_t i = 0; i < cells->point_count; i++) {
        trc_tuples_read(cells->positions, i, 1, point);
        if (!trc_all_finite(point, 3))
            return trc_fail(error, TRC_INVALID, "Point %zu is not finite. Remove it.", i);
        heights[i] = trc_dot(axes[2], point);
        for (int axis = 0; axis < 2; axis++)
            low[axis] = fmin(low[axis], positions[i][axis] = trc_dot(axes[axis], point));
    }
    for (size_t i = 0; i < cells->point_count; i++)
        for (int axis = 0; axis < 2; axis++)
            p->size[axis] = fmax(p->size[axis], positions[i][axis] -= low[axis]);
    return TRC_OK;
}

/* Adds the edges of a run's cells to the outlines, and checks that they lie in one plane. `height`
 * is the slice's height above the page. It starts as NaN, and the first point sets it. */
static trc_status add_run(const page *p, const run *run, double *height, trc_error *error)
{
    const trc_polygons *cells = &p->drawing->cells;
    const double *heights = p->outlines->points[cells->point_count];
    bool filled = p->drawing->filled;
    for (size_t cell = run->first; cell < run->end; cell++) {
        int64_t first = trc_index_at(cells->offsets, cell),
                end = trc_index_at(cells->offsets, cell + 1);
        for (int64_t i = first; i < end; i++) {
            int32_t to = (int32_t)trc_index_at(cells->corners, i);
            /* A polygon's first corner follows its last. A line's first has no edge before it. */
            int64_t previous = i > first ? i - 1 : filled ? end - 1 : i;
            int32_t from = (int32_t)trc_index_at(cells->corners, previous);
            *height = isnan(*height) ? heights[to] : *height;
            if (fabs(heights[to] - *height) > 1e-3 * (p->size[0] + p->size[1]))
                return trc_fail(error, TRC_INVALID,
                                "SVG takes flat slices, and these cells are not in one plane. Save "
                                "the output of Marching Squares, or of Slice.");
            if (!trc_outlines_add(p->outlines, from, to, filled))
                return fail_for_memory(error);
        }
    }
    return TRC_OK;
}

static void write_path(FILE *file, const page *p, double value)
{
    static const char *const colors[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                         "#e69f00", "#56b4e9", "#6b4c9a", "#555555"};
    const char *color = colors[(trc_count_up_to(p->values.data, p->value_count, value) - 1) % 8];
    (void)fprintf(file,
                  "<path data-value=\"%.15g\" stroke=\"%s\" fill=\"%s\" fill-rule=\"evenodd\" d=\"",
                  value, color, p->drawing->filled ? color : "none");
    const int32_t *paths = p->outlines->paths.items;
    for (size_t i = 0, start = 0; i < p->outlines->paths.count; i++) {
        if (paths[i] < 0) {
            start = i + 1;
        } else if (i > start && paths[i + 1] < 0 && paths[i] == paths[start]) {
            (void)fputs(" Z", file);
        } else {
            const double *point = p->outlines->points[paths[i]];
            (void)fprintf(file, i == start ? "\nM %.9g %.9g" : " L %.9g %.9g", point[0], point[1]);
        }
    }
    (void)fputs("\"/>\n", file);
}

/* Writes the letters for the patient's directions in the middle of the right, bottom, left and top
 * margins. */
static void write_letters(FILE *file, const page *p, double margin)
{
    (void)fprintf(file,
                  "<g id=\"directions\" font-family=\"sans-serif\" font-size=\"%.3g\" "
                  "text-anchor=\"middle\" fill-opacity=\"1\">\n",
                  0.4 * margin);
    for (int side = 0; side < 4; side++) {
        double sign = side < 2 ? 1 : -1, position[2] = {p->size[0] / 2, p->size[1] / 2};
        const double *axis = p->axes[side % 2];
        char letters[4];
        trc_name_direction((double[]){sign * axis[0], sign * axis[1], sign * axis[2]}, letters);
        position[side % 2] += sign * (p->size[side % 2] + margin) / 2;
        (void)fprintf(file, "<text x=\"%.6g\" y=\"%.6g\">%s</text>\n", position[0],
                      position[1] + 0.14 * margin, letters);
    }
    (void)fputs("</g>\n", file);
}

static trc_status write_page(FILE *file, const void *context, trc_error *error)
{
    static const char *const views[] = {"+x, with z", "-y, with z", "+z, with y", "-z, with -y"};
    const page *p = context;
    double stroke_width = p->size[0] + p->size[1] > 0 ? (p->size[0] + p->size[1]) / 2000 : 1,
           height = NAN;
    double margin = p->drawing->patient ? 100 * stroke_width : stroke_width;
    double width = p->size[0] + 2 * margin, tall = p->size[1] + 2 * margin;
    (void)fprintf(file,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.9gmm\" height=\"%.9gmm\" "
                  "viewBox=\"%.9g %.9g %.9g %.9g\" stroke-width=\"%.3g\" stroke-linejoin=\"round\" "
                  "fill-opacity=\"0.4\">\n<desc>Seen from %s up.</desc>\n",
                  width, tall, -margin, -margin, width, tall, stroke_width,
                  views[p->axis + is_seen_from_feet(p)]);
    const run *runs = p->runs.items;
    for (size_t i = 0; i < p->runs.count; i++) {
        if (i == 0 || runs[i].slice != runs[i - 1].slice) {
            (void)fprintf(file, "<g id=\"slice-%.15g\">\n", runs[i].slice);
            height = NAN;
        }
        TRC_TRY(add_run(p, &runs[i], &height, error));
        bool ends_slice = i + 1 == p->runs.count || runs[i].slice != runs[i + 1].slice;
        if (!ends_slice && runs[i].value == runs[i + 1].value)
            continue;
        if (!trc_outlines_trace(p->outlines))
            return fail_for_memory(error);
        write_path(file, p, runs[i].value);
        (void)fputs(ends_slice ? "</g>\n" : "", file);
    }
    if (p->drawing->patient)
        write_letters(file, p, margin);
    (void)fputs("</svg>\n", file);
    return TRC_OK;
}

static trc_status draw(const char *path, page *p, trc_error *error)
{
    size_t count = p->drawing->cells.point_count;
    TRC_TRY(trc_tuples_check(p->drawing->cells.positions, "positions", error));
    if (count > INT32_MAX)
        return trc_fail(error, TRC_TOO_LARGE,
                        "There are more than 2^31 points. Choose fewer slices.");
    TRC_TRY(find_runs(p, error));
    TRC_TRY(project(p, error));
    TRC_TRY(trc_buffer_reserve(&p->heads, count, sizeof(int32_t), "the drawing", error));
    p->outlines->points = p->points.data;
    p->outlines->heads = memset(p->heads.data, -1, count * sizeof(int32_t));
    return trc_write_atomically(path, write_page, p, error);
}

trc_status trc_write_svg(const char *path, const trc_drawing *drawing, trc_error *error)
{
    trc_outlines outlines = {0};
    page p = {.drawing = drawing, .outlines = &outlines};
    trc_status status = draw(path, &p, error);
    trc_list_free(&outlines.edges);
    trc_list_free(&outlines.paths);
    trc_list_free(&p.runs);
    trc_buffer_free(&p.points);
    trc_buffer_free(&p.heads);
    trc_buffer_free(&p.values);
    return status;
}
