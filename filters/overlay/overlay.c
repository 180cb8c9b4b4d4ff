/* Puts overlays on a scan's grid. Labels pass through these stages:
 *
 *  1. image_runs.c                finds the runs of a label image on the scan's grid, or
 *     planes.c and rasterize.c    find those of structures.
 *  2. label_slices.c              measures the scan under each run, and writes its label.
 *
 * values.c interpolates any other overlay, and colors.c has the default colours. trace.c and
 * keyholes.c go the other way, from labels to the outlines of an RT Structure Set. */
#include "base/buffer.h"
#include "overlay/runs.h"

#include <stdlib.h>
#include <string.h>

/* The chunks' number is fixed, so that the sums do not depend on the number of threads. There are
 * fewer if their tables or rasters would be large. */
enum { MOST_CHUNKS = 32, LEAST_CHUNKS = 4, CHUNK_BYTES = 1 << 18 };

trc_matrix trc_between_grids(const trc_volume *from, const trc_volume *to)
{
    trc_matrix world_to_index;
    trc_matrix_invert(&to->index_to_world, &world_to_index);
    return trc_matrix_multiply(&world_to_index, &from->index_to_world);
}

trc_status trc_find_highest_label(trc_label_source source, int *highest, trc_error *error)
{
    *highest = 0;
    for (size_t i = 0; source.structures && i < source.structures->outlines.count; i++) {
        const int label = ((const trc_outline *)source.structures->outlines.items)[i].label;
        *highest = label > *highest ? label : *highest;
    }
    if (!source.image)
        return TRC_OK;
    TRC_TRY(trc_volume_check(source.image, error));
    if (source.image->type == TRC_UINT8) {
        *highest = UINT8_MAX;
        return TRC_OK;
    }
    trc_volume layer = *source.image;
    for (layer.component = 0; layer.component < layer.components; layer.component++) {
        const trc_value_range range = trc_volume_range(&layer);
        if (range.lowest < 0 || range.highest > TRC_MAX_LABEL ||
            (!range.whole_numbers && !layer.flags))
            return trc_fail(error, TRC_INVALID,
                            "Labels are whole numbers from 0 to %d, with no NaN. These values run "
                            "from %g to %g. If they are not labels, set the reader's Modality.",
                            TRC_MAX_LABEL, range.lowest, range.highest);
        *highest = (int)fmax(*highest, range.highest);
    }
    return TRC_OK;
}

static void merge_rows(trc_label_statistics *row, const trc_label_statistics *other, bool sums)
{
    if (sums) {
        row->voxels += other->voxels;
        row->finite_voxels += other->finite_voxels;
        row->sum += other->sum;
    }
    for (int i = 0; i < 4; i++) {
        row->highest[i] = fmax(row->highest[i], other->highest[i]);
        row->lowest[i] = fmax(row->lowest[i], other->lowest[i]);
    }
}

static trc_status measure(trc_label_pass pass, trc_label_statistics *table, trc_progress progress,
                          trc_error *error)
{
    const trc_label_statistics empty = {.highest = {-INFINITY, -INFINITY, -INFINITY, -INFINITY},
                                        .lowest = {-INFINITY, -INFINITY, -INFINITY, -INFINITY}};
    for (int i = 0; i < pass.chunks * pass.rows; i++)
        pass.tables[i] = empty;
    TRC_TRY(trc_for_each(pass.chunks, TRC_DISPATCH(trc_label_chunk, pass.simd), &pass, progress,
                         error));
    trc_label_statistics *extremes = pass.tables;
    for (int i = pass.rows; i < pass.chunks * pass.rows; i++)
        merge_rows(&extremes[i % pass.rows], &pass.tables[i], true);
    for (int i = 0; i < pass.rows; i++) {
        table[i] = empty;
        memcpy(&table[i], &extremes[i], offsetof(trc_label_statistics, highest));
    }
    const size_t numbers = pass.rows * (sizeof empty / sizeof(double));
    TRC_TRY(trc_ranks_reduce(pass.scan->ranks, TRC_SUM, table, numbers, error));
    TRC_TRY(trc_ranks_reduce(pass.scan->ranks, TRC_GREATEST, extremes, numbers, error));
    for (int i = 0; i < pass.rows; i++)
        merge_rows(&table[i], &extremes[i], false);
    return TRC_OK;
}

/* Labels that overlap take two passes, since the sizes from the first decide which is written. */
static trc_status run_passes(trc_label_pass pass, trc_label_statistics *table,
                             trc_progress progress, trc_error *error)
{
    if (!pass.labels || pass.image.layers[1] == 1)
        return measure(pass, table, progress, error);
    trc_stretch halves[2] = {{progress, 0, 0.5}, {progress, 0.5, 0.5}};
    trc_label_pass first = pass;
    first.labels = NULL;
    TRC_TRY(measure(first, table, trc_progress_along(&halves[0]), error));
    pass.tables = NULL;
    pass.sizes = table;
    return trc_for_each(pass.chunks, TRC_DISPATCH(trc_label_chunk, pass.simd), &pass,
                        trc_progress_along(&halves[1]), error);
}

/* Neighbouring ranks share a plane of points, which belongs to the higher of them. */
static trc_box find_counted(const trc_volume *scan)
{
    trc_box box = trc_volume_held(scan);
    for (int axis = 0; axis < 3; axis++)
        box.high[axis] -= !scan->cell_data && box.high[axis] < scan->size[axis];
    return box;
}

/* It takes the one `layer` of an image, or all if that is negative. */
static trc_status label_scan(const trc_volume *scan, trc_label_source source, int layer,
                             int highest, void *labels, trc_label_statistics *table,
                             trc_progress progress, trc_error *error)
{
    TRC_TRY(trc_volume_check(scan, error));
    trc_outline_planes planes = {.structures = source.structures, .slices = source.slices};
    trc_label_pass pass = {scan,
                           {source.image, .box = trc_volume_held(scan)},
                           &planes,
                           .rows = highest + 1,
                           .counted = find_counted(scan),
                           .type = trc_type_for_labels(highest)};
    pass.labels = labels;
    TRC_TRY(trc_simd_choose(&pass.simd, error));
    if (source.image) {
        pass.image.to_image = trc_between_grids(scan, source.image);
        pass.image.layers[0] = layer < 0 ? 0 : layer;
        pass.image.layers[1] = layer < 0 ? source.image->components : layer + 1;
    }
    const size_t words = source.image ? 0 : trc_count_raster_words(pass.image.box);
    const size_t bytes = pass.rows * sizeof *table + words * sizeof *pass.words;
    pass.chunks = bytes > CHUNK_BYTES ? LEAST_CHUNKS : MOST_CHUNKS;
    pass.tables = calloc((size_t)pass.chunks * pass.rows, sizeof *table);
    pass.words = calloc(pass.chunks * words + 1, sizeof *pass.words);
    const trc_status status =
        pass.tables && pass.words && (source.image || trc_find_outline_planes(&planes, scan))
            ? run_passes(pass, table, progress, error)
            : trc_fail(error, TRC_NO_MEMORY, "Not enough memory for the labels. Close other data.");
    free(pass.tables);
    free(pass.words);
    trc_list_free(&planes.planes);
    trc_list_free(&planes.order);
    return status;
}

trc_status trc_overlay_labels(const trc_volume *scan, trc_label_source source, int highest,
                              void *labels, trc_label_statistics *table, trc_progress progress,
                              trc_error *error)
{
    return label_scan(scan, source, -1, highest, labels, table, progress, error);
}

trc_status trc_measure_layer_labels(const trc_volume *layer, int highest,
                                    trc_label_statistics *table, trc_error *error)
{
    return label_scan(layer, (trc_label_source){.image = layer}, layer->component, highest, NULL,
                      table, (trc_progress){0}, error);
}

typedef struct conversion {
    const trc_volume *source;
    float outside, *floats;
} conversion;

static void convert_slice(const void *context, int z)
{
    const conversion *job = context;
    const int *size = job->source->size;
    double values[TRC_MAX_VOLUME_SIDE];
    for (int y = 0; y < size[1]; y++) {
        float *row = job->floats + ((size_t)z * size[1] + y) * size[0];
        trc_volume_read_row(job->source, y, z, values);
        for (int x = 0; x < size[0]; x++)
            row[x] = fabs(values[x]) < 1e37 ? (float)values[x] : job->outside;
    }
}

trc_status trc_overlay_values(const trc_volume *scan, const trc_volume *source, float outside,
                              float *values, trc_progress progress, trc_error *error)
{
    TRC_TRY(trc_volume_check(scan, error));
    TRC_TRY(trc_volume_check(source, error));
    trc_simd simd = TRC_SIMD_BASELINE;
    TRC_TRY(trc_simd_choose(&simd, error));
    trc_buffer floats = {0};
    TRC_TRY(trc_buffer_reserve(&floats, trc_box_count(trc_box_of_size(source->size)), sizeof(float),
                               "the overlay", error));
    trc_for_each(source->size[2], convert_slice, &(conversion){source, outside, floats.data},
                 (trc_progress){0}, NULL);
    trc_value_pass pass = {floats.data,
                           {source->size[0], source->size[1], source->size[2]},
                           trc_between_grids(scan, source),
                           trc_volume_held(scan),
                           .outside = outside};
    pass.values = values;
    const trc_status status =
        trc_for_each(trc_box_is_empty(pass.box) ? 0 : pass.box.high[2] - pass.box.low[2],
                     TRC_DISPATCH(trc_interpolate_slice, simd), &pass, progress, error);
    trc_buffer_free(&floats);
    return status;
}
