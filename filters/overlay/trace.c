/* Outlines labels on one slice. Each label's runs become a mask, which marching squares follows. */
#include "base/buffer.h"
#include "contour/contour.h"
#include "overlay/runs.h"

#include <stdlib.h>
#include <string.h>

typedef struct run {
    int label, x, y, count;
} run;

typedef struct tracer {
    trc_structures *structures;
    const trc_volume *slice;
    trc_contourer *contourer;
    trc_list runs;
    bool fits;
    trc_buffer mask, points, numbers, values;
} tracer;

static void keep_run(void *context, int label, const int at[3], int count)
{
    tracer *t = context;
    t->fits = t->fits && trc_list_append(&t->runs, &(run){label, at[0], at[1], count}, sizeof(run));
}

static int compare_labels(const void *a, const void *b)
{
    return ((const run *)a)->label - ((const run *)b)->label;
}

/* The mask has an empty border, so that every line is closed. */
static trc_status make_mask(tracer *t, const run *runs, size_t count, trc_volume *mask,
                            trc_error *error)
{
    trc_box box = {0};
    for (const run *r = runs; r < runs + count; r++)
        box = trc_box_unite(box,
                            (trc_box){{r->x - 1, r->y - 1, 0}, {r->x + r->count + 1, r->y + 2, 1}});
    TRC_TRY(trc_buffer_reserve(&t->mask, trc_box_count(box), 1, "the outlines", error));
    memset(t->mask.data, 0, trc_box_count(box));
    for (const run *r = runs; r < runs + count; r++)
        memset((uint8_t *)t->mask.data + trc_box_index(box, (int[]){r->x, r->y, 0}), 1, r->count);
    *mask = trc_volume_default(t->mask.data, TRC_UINT8, trc_box_shift(box, box.low, -1).high);
    mask->index_to_world.m[0][3] = box.low[0], mask->index_to_world.m[1][3] = box.low[1];
    mask->index_to_world = trc_matrix_multiply(&t->slice->index_to_world, &mask->index_to_world);
    return TRC_OK;
}

static trc_status trace_label(tracer *t, const run *runs, size_t count, trc_error *error)
{
    trc_volume mask;
    TRC_TRY(make_mask(t, runs, count, &mask, error));
    trc_contour_request request = trc_contour_request_default(&mask);
    request.values = (const double[]){0.5};
    request.value_count = 1;
    request.measure = false;
    trc_contour_summary summary;
    TRC_TRY(trc_contourer_run(t->contourer, &request, &summary, error));
    trc_contours c = summary.contours;
    const char *purpose = "the outlines";
    TRC_TRY(trc_buffer_reserve(&t->points, c.point_count, sizeof *c.points, purpose, error));
    TRC_TRY(trc_buffer_reserve(&t->values, c.cell_count, sizeof *c.values, purpose, error));
    TRC_TRY(trc_buffer_reserve(&t->numbers, 2 * c.cell_count + 1 + c.corner_count, sizeof(int32_t),
                               purpose, error));
    c.points = t->points.data, c.values = t->values.data, c.slices = t->numbers.data;
    c.offsets = c.slices + c.cell_count, c.corners = c.offsets + c.cell_count + 1;
    trc_contourer_write(t->contourer, &c);
    int32_t *labels = c.slices;
    for (size_t i = 0; i < c.cell_count; i++)
        labels[i] = runs->label;
    const trc_polygons lines = {c.point_count,
                                c.cell_count,
                                {c.points, TRC_FLOAT64, 3},
                                {c.offsets, false},
                                {c.corners, false}};
    return trc_structures_add(t->structures, &lines, labels, NULL, error);
}

static trc_status trace_slice(tracer *t, const trc_volume *labels, trc_error *error)
{
    trc_simd simd = TRC_SIMD_BASELINE;
    TRC_TRY(trc_simd_choose(&simd, error));
    TRC_TRY(trc_contourer_create(&t->contourer, error));
    const trc_image_runs job = {labels,
                                trc_between_grids(t->slice, labels),
                                trc_box_of_size(t->slice->size),
                                {keep_run, t},
                                {0, labels->components}};
    TRC_DISPATCH(trc_find_image_runs, simd)(&job, 0);
    if (!t->fits)
        return trc_fail(error, TRC_NO_MEMORY, "Not enough memory for the outlines.");
    run *runs = t->runs.items;
    if (t->runs.count)
        qsort(runs, t->runs.count, sizeof *runs, compare_labels);
    for (size_t first = 0, end = 0; first < t->runs.count; first = end) {
        while (end < t->runs.count && runs[end].label == runs[first].label)
            end++;
        TRC_TRY(trace_label(t, runs + first, end - first, error));
    }
    return TRC_OK;
}

trc_status trc_structures_trace(trc_structures *structures, const trc_volume *labels,
                                const trc_volume *slice, trc_error *error)
{
    TRC_TRY(trc_volume_check(labels, error));
    TRC_TRY(trc_volume_check(slice, error));
    tracer t = {structures, slice, .fits = true};
    const trc_status status = trace_slice(&t, labels, error);
    trc_contourer_destroy(t.contourer);
    trc_list_free(&t.runs);
    trc_buffer_free(&t.mask);
    trc_buffer_free(&t.points);
    trc_buffer_free(&t.numbers);
    trc_buffer_free(&t.values);
    return status;
}
