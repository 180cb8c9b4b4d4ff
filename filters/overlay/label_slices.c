/* Measures the scan under each run, and writes the run's label. */
#include "overlay/runs.h"

#include <string.h>

typedef struct chunk {
    const trc_label_pass *pass;
    trc_box held;
    trc_label_statistics *table;
} chunk;

static void measure_run(const chunk *own, trc_label_statistics *row, const int at[3], int count)
{
    const trc_box counted = own->pass->counted;
    if (!trc_box_holds(counted, at))
        return;
    count = count < counted.high[0] - at[0] ? count : counted.high[0] - at[0];
    double values[TRC_MAX_VOLUME_SIDE];
    trc_volume_read_line(own->pass->scan, trc_box_index(own->held, at), 1, count, values);
    double finite = 0, sum = 0, highest = row->highest[3], lowest = -row->lowest[3];
#pragma omp simd reduction(+ : finite, sum) reduction(max : highest) reduction(min : lowest)
    for (int x = 0; x < count; x++) {
        const bool counts = fabs(values[x]) < INFINITY;
        const double high = counts ? values[x] : -INFINITY, low = counts ? values[x] : INFINITY;
        finite += counts ? 1 : 0;
        sum += counts ? values[x] : 0;
        highest = high > highest ? high : highest;
        lowest = low < lowest ? low : lowest;
    }
    row->voxels += count, row->finite_voxels += finite, row->sum += sum;
    row->highest[3] = highest, row->lowest[3] = -lowest;
    for (int axis = 0; axis < 3; axis++) {
        const double last = at[axis] + (axis ? 0 : count - 1), first = -at[axis];
        row->highest[axis] = last > row->highest[axis] ? last : row->highest[axis];
        row->lowest[axis] = first > row->lowest[axis] ? first : row->lowest[axis];
    }
}

static void write_run(const trc_label_pass *pass, int label, size_t first, int count)
{
    const trc_label_statistics *sizes = pass->sizes;
    uint8_t *bytes = pass->labels;
    uint16_t *words = pass->labels;
    if (!sizes && pass->type == TRC_UINT8) {
        memset(bytes + first, label, count);
        return;
    }
    for (size_t i = first; i < first + count; i++) {
        const int old = pass->type == TRC_UINT8 ? bytes[i] : words[i];
        if (old && sizes && sizes[old].voxels < sizes[label].voxels)
            continue;
        if (pass->type == TRC_UINT8)
            bytes[i] = (uint8_t)label;
        else
            words[i] = (uint16_t)label;
    }
}

static void take_run(void *context, int label, const int at[3], int count)
{
    const chunk *own = context;
    if (label >= own->pass->rows)
        return;
    if (own->table)
        measure_run(own, &own->table[label], at, count);
    if (own->pass->labels)
        write_run(own->pass, label, trc_box_index(own->held, at), count);
}

void TRC_KERNEL(trc_label_chunk)(const void *context, int number)
{
    const trc_label_pass *pass = context;
    const trc_box held = trc_volume_held(pass->scan);
    chunk own = {pass, held, pass->tables ? pass->tables + (size_t)number * pass->rows : NULL};
    trc_image_runs image = pass->image;
    image.sink = (trc_run_sink){take_run, &own};
    const size_t slice_bytes =
        trc_scalar_size(pass->type) * (held.high[0] - held.low[0]) * (held.high[1] - held.low[1]);
    for (int z = held.low[2] + number; z < held.high[2]; z += pass->chunks) {
        if (pass->labels)
            memset((char *)pass->labels + (z - held.low[2]) * slice_bytes, 0, slice_bytes);
        if (image.image)
            TRC_DISPATCH(trc_find_image_runs, pass->simd)(&image, z);
        else
            trc_rasterize_slice(pass->planes, pass->scan, held, z,
                                pass->words + number * trc_count_raster_words(held), image.sink);
    }
}
