/* A cell's optical depth is the mean of its voxels'. Each is capped first, so that one dense voxel
 * does not make a whole cell opaque, while a sheet of them still nearly does. */
#include "shearwarp/shadows/light_volume.h"

#include <string.h>

/* A cell reads at most this many voxels along each axis, around its centre. The rank that has the
 * centre has those in its halo. */
enum { MOST_SAMPLED = 6 };

typedef struct extinction_job {
    const trc_light_volume *light;
    const trc_classified_volume *volume;
    trc_box box;
    uint8_t *extinction;
    const float *depths;            /* the optical depth of a cell that is full of each bin */
    float gradient_to_volume[3][3]; /* from central differences of stored voxels, to an index of the
                                       factors */
} extinction_job;

/* Gives the voxels that a cell reads along `axis`, from `range[0]` up to `range[1]`, in this rank's
 * grid coordinates. Returns false if there are none, or if the rank lacks some or their neighbours.
 */
static bool find_voxels(const extinction_job *job, int axis, int cell, int range[2])
{
    const trc_voxels *voxels = job->volume->voxels;
    int side = job->light->cell[axis], count = side < MOST_SAMPLED ? side : MOST_SAMPLED;
    int first = (cell - TRC_LIGHT_MARGIN) * side, size = job->volume->geometry->size[axis];
    first += first + side <= size ? (side - count) / 2 : 0;
    range[0] = first - voxels->first[axis] + 1;
    range[1] = (first + count < size ? first + count : size) - voxels->first[axis] + 1;
    const int lowest = 1 + (voxels->first[axis] > 0),
              end = voxels->size[axis] + (voxels->first[axis] + voxels->size[axis] == size);
    return range[0] >= lowest && range[0] < range[1] && range[1] <= end;
}

static float read_voxel(const char *voxel, bool floats)
{
    return floats ? *(const float *)voxel : (float)*(const int16_t *)voxel;
}

/* Scales the depths of a row by the gradient opacity function. */
static void weigh_by_gradient(const extinction_job *job, const char *row, int first, int end,
                              float *depths)
{
    const trc_voxels *voxels = job->volume->voxels;
    const ptrdiff_t *strides = voxels->copies[0].strides;
    const float *factors = job->volume->preintegration->gradient_factors.data;
    for (int x = first; x < end; x++) {
        const char *voxel = row + x * strides[0];
        float gradient[3] = {0};
        for (int axis = 0; depths[x] > 0 && axis < 3; axis++) {
            float rise = read_voxel(voxel + strides[axis], voxels->floats) -
                         read_voxel(voxel - strides[axis], voxels->floats);
            for (int i = 0; i < 3; i++)
                gradient[i] += job->gradient_to_volume[i][axis] * rise;
        }
        float length = sqrtf(gradient[0] * gradient[0] + gradient[1] * gradient[1] +
                             gradient[2] * gradient[2]);
        depths[x] *= factors[length < TRC_GRADIENT_BINS ? (int)length
                             : length > 0               ? TRC_GRADIENT_BINS
                                                        : 0];
    }
}

static void weigh_by_label(const trc_labels *labels, int first, int end, int y, int z,
                           float *depths)
{
    const int *low = labels->box.low;
    const uint8_t *row =
        (const uint8_t *)labels->bytes.data +
        trc_box_index(labels->box, (int[]){low[0], low[1] + y - 1, low[2] + z - 1});
    for (int x = first; x < end; x++)
        depths[x] *= labels->styles[row[x - 1]].density;
}

/* A label's surface absorbs by how fast its optical depth rises from voxel to voxel. */
static void add_overlay(const extinction_job *job, int first, int end, int y, int z, float *depths)
{
    const trc_overlay_field *overlay = job->volume->overlay;
    const ptrdiff_t steps[3] = {1, overlay->grid.high[0],
                                (ptrdiff_t)overlay->grid.high[0] * overlay->grid.high[1]};
    const uint8_t *row = (const uint8_t *)overlay->levels.data + y * steps[1] + z * steps[2];
    const int *cell = job->light->cell;
    const float half_cell = (float)(cell[0] + cell[1] + cell[2]) / 6;
    for (int x = first; x < end; x++) {
        if (row[x] == 0 || row[x] > UINT8_MAX * TRC_SOLID_LEVEL) {
            depths[x] += row[x] ? TRC_DENSEST_CELL : 0;
            continue;
        }
        float squares = 0;
        for (int axis = 0; axis < 3; axis++) {
            const float rise = (float)(row[x + steps[axis]] - row[x - steps[axis]]) / UINT8_MAX;
            squares += rise * rise;
        }
        const float level = (float)row[x] / UINT8_MAX;
        depths[x] +=
            5 * TRC_SURFACE_DEPTH * (level * level) * (level * level) * sqrtf(squares) * half_cell;
    }
}

/* Adds the optical depth of each voxel of a row, from `first` up to `end`, to `sums`. */
static void add_row(const extinction_job *job, int first, int end, int y, int z,
                    float *restrict sums)
{
    const trc_voxel_copy *copy = &job->volume->voxels->copies[0];
    const trc_preintegration *table = job->volume->preintegration;
    const void *row = (const char *)copy->buffer.data + y * copy->strides[1] + z * copy->strides[2];
    const float scale = (float)table->bin_scale, offset = (float)table->bin_offset;
    const float last = (float)table->bins - 1;
    const bool floats = job->volume->voxels->floats;
    int32_t bins[TRC_MAX_VOLUME_SIDE + TRC_VOXEL_PADDING];
    for (int x = first; x < end; x++) {
        float bin =
            (floats ? ((const float *)row)[x] : (float)((const int16_t *)row)[x]) * scale + offset;
        /* NaN takes the spare entry after the last bin. */
        bins[x] = (int32_t)(bin < 0 ? 0 : bin > last ? last : bin == bin ? bin : last + 1);
    }
    float depths[TRC_MAX_VOLUME_SIDE + TRC_VOXEL_PADDING];
    for (int x = first; x < end; x++)
        depths[x] = job->depths[bins[x]];
    if (table->gradient_opacity.count > 0)
        weigh_by_gradient(job, row, first, end, depths);
    if (job->volume->labels)
        weigh_by_label(job->volume->labels, first, end, y, z, depths);
    if (job->volume->overlay)
        add_overlay(job, first, end, y, z, depths);
    for (int x = first; x < end; x++)
        sums[x] += depths[x] < TRC_DENSEST_CELL ? depths[x] : TRC_DENSEST_CELL;
}

/* Narrows `range` to the voxels along x that lie in the occupied bricks of a row. */
static void skip_empty_ends(const trc_bricks *bricks, int y, int z, int range[2])
{
    const trc_occupancy *occupancy = &bricks->occupancy[0];
    const uint8_t *bits = (const uint8_t *)occupancy->bits.data +
                          y / TRC_MINMAX_BRICK * occupancy->strides[1] +
                          z / TRC_MINMAX_BRICK * occupancy->strides[2];
    const int per_byte = 8 * TRC_MINMAX_BRICK;
    while (range[0] < range[1] && !bits[range[0] / per_byte])
        range[0] = (range[0] / per_byte + 1) * per_byte;
    while (range[0] < range[1] && !bits[(range[1] - 1) / per_byte])
        range[1] = (range[1] - 1) / per_byte * per_byte;
}

static bool is_cropped(const trc_light_volume *light, const int at[3])
{
    double centre[3];
    trc_matrix_apply(&light->to_volume, (double[]){at[0], at[1], at[2]}, centre);
    const double *crop = light->settings.crop;
    return centre[0] < crop[0] || centre[0] > crop[1] || centre[1] < crop[2] ||
           centre[1] > crop[3] || centre[2] < crop[4] || centre[2] > crop[5];
}

/* The cells along x that this rank can fill, and the voxels that each reads. */
typedef struct cell_columns {
    int first, end;
    int (*voxels)[2];
} cell_columns;

static void fill_row(const extinction_job *job, cell_columns columns, int at[3])
{
    int ys[2], zs[2];
    if (!find_voxels(job, 1, at[1], ys) || !find_voxels(job, 2, at[2], zs))
        return;
    const int first = columns.voxels[columns.first][0], end = columns.voxels[columns.end - 1][1];
    float sums[TRC_MAX_VOLUME_SIDE + TRC_VOXEL_PADDING];
    memset(sums + first, 0, (end - first) * sizeof *sums);
    for (int z = zs[0]; z < zs[1]; z++)
        for (int y = ys[0]; y < ys[1]; y++) {
            int xs[2] = {first, end};
            skip_empty_ends(job->volume->bricks, y, z, xs);
            add_row(job, xs[0], xs[1], y, z, sums);
        }
    const float share = 255 * 255 / TRC_DENSEST_CELL / (float)((ys[1] - ys[0]) * (zs[1] - zs[0]));
    const bool crops = job->light->settings.crop[0] > -INFINITY;
    at[0] = columns.first;
    for (uint8_t *cell = job->extinction + trc_box_index(job->box, at); at[0] < columns.end;
         at[0]++, cell++) {
        const int *xs = columns.voxels[at[0]];
        float sum = 0;
        for (int x = xs[0]; x < xs[1]; x++)
            sum += sums[x];
        if (sum > 0 && !(crops && is_cropped(job->light, at)))
            *cell = (uint8_t)(sqrtf(sum * share / (float)(xs[1] - xs[0])) + 0.49F);
    }
}

static void fill_slice(const void *context, int slice)
{
    const extinction_job *job = context;
    int voxels[TRC_MAX_VOLUME_SIDE + 2 * TRC_LIGHT_MARGIN][2];
    cell_columns columns = {job->box.high[0], 0, voxels};
    for (int x = job->box.low[0]; x < job->box.high[0]; x++)
        if (find_voxels(job, 0, x, voxels[x]))
            columns.first = x < columns.first ? x : columns.first, columns.end = x + 1;
    for (int y = job->box.low[1]; columns.end && y < job->box.high[1]; y++)
        fill_row(job, columns, (int[]){0, y, job->box.low[2] + slice});
}

trc_status trc_find_extinction(const trc_light_volume *light, const trc_classified_volume *volume,
                               trc_box box, uint8_t *extinction, trc_error *error)
{
    const trc_preintegration *table = volume->preintegration;
    const trc_prefix_sums *sums = table->sums.data;
    trc_buffer memory = {0};
    TRC_TRY(trc_buffer_reserve(&memory, table->bins + 1, sizeof(float), "the shadows", error));
    float *depths = memory.data;
    double unit = table->weight_unit * fmin(light->length / light->settings.unit_distance, 1e6);
    for (int bin = 0; bin < table->bins; bin++)
        depths[bin] = (float)fmin((sums[bin + 1].weight - sums[bin].weight) * unit, 1e30);
    depths[table->bins] = 0;
    extinction_job job = {light, volume, box, .depths = depths};
    job.extinction = extinction;
    trc_matrix to_index;
    trc_matrix_invert(&volume->geometry->index_to_world, &to_index);
    for (int i = 0; i < 9; i++)
        job.gradient_to_volume[i / 3][i % 3] =
            (float)(to_index.m[i % 3][i / 3] / 2 * table->bin_scale * table->gradient_scale);
    trc_for_each(box.high[2] - box.low[2], fill_slice, &job, (trc_progress){0}, NULL);
    trc_buffer_free(&memory);
    return TRC_OK;
}
