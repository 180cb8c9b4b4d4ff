/* Samples a label image on another grid, by nearest neighbour, and splits each row into runs. */
#include "overlay/read_labels.h"
#include "overlay/runs.h"

/* Returns the index of the voxel that covers `position`, or -1 if there is none. The bias keeps
 * rounding errors from deciding a point that lies exactly between two voxels. */
static inline int nearest_index(double position, int size)
{
    position += 0.5 + 1e-4;
    return position >= 0 && position < size ? (int)position : -1;
}

static void give_runs(const uint16_t *row, int width, const int start[3], trc_run_sink sink)
{
    for (int first = 0, end = 0; first < width; first = end) {
        const uint64_t four_alike = row[first] * 0x0001000100010001ULL;
        while (end + 4 <= width && memcmp(row + end, &four_alike, sizeof four_alike) == 0)
            end += 4;
        while (end < width && row[end] == row[first])
            end++;
        if (row[first])
            sink.take(sink.context, row[first], (int[]){start[0] + first, start[1], start[2]},
                      end - first);
    }
}

/* Samples a row that runs along one of the image's. It reads that row once. */
static void sample_parallel(const trc_volume *layer, const double start[3], double step, int width,
                            uint16_t *restrict row)
{
    const int *size = layer->size;
    const int y = nearest_index(start[1], size[1]), z = nearest_index(start[2], size[2]),
              first = nearest_index(start[0], size[0]);
    if (y < 0 || z < 0) {
        memset(row, 0, width * sizeof *row);
        return;
    }
    const size_t row_start = ((size_t)z * size[1] + y) * size[0];
    if (first >= 0 && fabs(step - 1) < 0.5 / width &&
        nearest_index(start[0] + (width - 1) * step, size[0]) == first + width - 1) {
        trc_read_labels(layer, row_start + first, width, row);
        return;
    }
    uint16_t source[1 + TRC_MAX_VOLUME_SIDE];
    source[0] = 0;
    trc_read_labels(layer, row_start, size[0], source + 1);
    for (int x = 0; x < width; x++)
        row[x] = source[1 + nearest_index(start[0] + x * step, size[0])];
}

static void sample_oblique(const trc_volume *layer, const double start[3], const trc_matrix *steps,
                           int width, uint16_t *row)
{
    for (int x = 0; x < width; x++) {
        int at[3];
        for (int axis = 0; axis < 3; axis++)
            at[axis] = nearest_index(start[axis] + x * steps->m[axis][0], layer->size[axis]);
        row[x] = 0;
        if ((at[0] | at[1] | at[2]) >= 0)
            trc_read_labels(layer, trc_box_index(trc_box_of_size(layer->size), at), 1, row + x);
    }
}

void TRC_KERNEL(trc_find_image_runs)(const void *context, int z)
{
    const trc_image_runs *job = context;
    const int width = job->box.high[0] - job->box.low[0];
    uint16_t row[TRC_MAX_VOLUME_SIDE];
    trc_volume layer = *job->image;
    for (layer.component = job->layers[0]; layer.component < job->layers[1]; layer.component++)
        for (int y = job->box.low[1]; y < job->box.high[1]; y++) {
            double start[3];
            trc_matrix_apply(&job->to_image, (double[]){job->box.low[0], y, z}, start);
            if (trc_rows_are_parallel(&job->to_image))
                sample_parallel(&layer, start, job->to_image.m[0][0], width, row);
            else
                sample_oblique(&layer, start, &job->to_image, width, row);
            give_runs(row, width, (int[]){job->box.low[0], y, z}, job->sink);
        }
}
