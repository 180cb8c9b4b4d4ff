#include "shearwarp/voxels.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

enum { CACHE_LINE = 64 };

static void choose_encoding(trc_voxels *voxels, const trc_volume *volume)
{
    trc_value_range range = trc_volume_range(volume);
    if (range.lowest > range.highest)
        range.lowest = range.highest = 0;
    voxels->range = range;
    voxels->floats = !range.whole_numbers || range.highest - range.lowest > UINT16_MAX;
    if (!voxels->floats) {
        voxels->offset = range.lowest - INT16_MIN;
        voxels->scale = 1;
        return;
    }
    /* An offset keeps the precision of doubles that lie far from zero. */
    voxels->offset = fmin(fmax(range.lowest, 0), range.highest);
    double reach = fmax(range.highest - voxels->offset, voxels->offset - range.lowest);
    voxels->scale = reach > 1e-250 ? exp2(ilogb(reach) - 60) : 1;
}

/* An odd number of cache lines, so that successive rows or slices do not evict each other. */
static ptrdiff_t spread(ptrdiff_t bytes)
{
    return ((bytes + CACHE_LINE - 1) / CACHE_LINE | 1) * CACHE_LINE;
}

static trc_status allocate_copy(trc_voxels *voxels, int row_axis, trc_error *error)
{
    trc_voxel_copy *copy = &voxels->copies[row_axis];
    ptrdiff_t voxel = voxels->floats ? sizeof(float) : sizeof(int16_t);
    ptrdiff_t row = voxel * (voxels->size[row_axis] + TRC_PADDING);
    copy->strides[row_axis] = voxel;
    copy->strides[!row_axis] = row = row % 256 ? row : row + 16;
    /* The spare line is for kernels, which load whole vectors at the end of a row too. */
    copy->strides[2] = spread(row * (voxels->size[!row_axis] + TRC_PADDING) + CACHE_LINE);
    return trc_buffer_reserve(&copy->buffer, voxels->size[2] + TRC_PADDING, copy->strides[2],
                              "a copy of the volume", error);
}

static int source_index(int grid, int size)
{
    return grid < 1 ? 0 : grid > size ? size - 1 : grid - 1;
}

static void encode_row(const trc_voxels *voxels, const double *values, void *row)
{
    int count = voxels->size[0] + TRC_PADDING;
    double offset = voxels->offset, factor = 1 / voxels->scale;
    double lowest = voxels->range.lowest, highest = voxels->range.highest;
    if (voxels->floats)
        for (int x = 0; x < count; x++) {
            double value = values[x] < lowest ? lowest : values[x];
            ((float *)row)[x] = (float)(((value > highest ? highest : value) - offset) * factor);
        }
    else
        for (int x = 0; x < count; x++)
            ((int16_t *)row)[x] = (int16_t)(int)(values[x] - offset);
}

static inline void transpose_slice(const trc_voxels *voxels, int z, size_t voxel)
{
    enum { BAND = 32 };
    const trc_voxel_copy *from = &voxels->copies[0], *to = &voxels->copies[1];
    const char *source = (const char *)from->buffer.data + z * from->strides[2];
    char *target = (char *)to->buffer.data + z * to->strides[2];
    ptrdiff_t source_row = from->strides[1], target_row = to->strides[0];
    int width = voxels->size[0] + TRC_PADDING, height = voxels->size[1] + TRC_PADDING;
    for (int top = 0; top < height; top += BAND) {
        int bottom = top + BAND < height ? top + BAND : height;
        for (int x = 0; x < width; x++)
            for (int y = top; y < bottom; y++)
                memcpy(target + x * target_row + y * voxel, source + y * source_row + x * voxel,
                       voxel);
    }
}

static void fill_slice(const trc_voxels *voxels, const trc_volume *volume, int z)
{
    const trc_voxel_copy *copy = &voxels->copies[0];
    const int *size = voxels->size;
    double values[TRC_MAX_VOLUME_SIDE + TRC_PADDING];
    for (int y = 0; y < size[1] + TRC_PADDING; y++) {
        trc_volume_read_row(volume, source_index(y, size[1]), source_index(z, size[2]), values + 1);
        values[0] = values[1];
        values[size[0] + 1] = values[size[0] + 2] = values[size[0]];
        encode_row(voxels, values,
                   (char *)copy->buffer.data + z * copy->strides[2] + y * copy->strides[1]);
    }
    if (voxels->floats)
        transpose_slice(voxels, z, sizeof(float));
    else
        transpose_slice(voxels, z, sizeof(int16_t));
}

trc_status trc_voxels_create(trc_voxels *voxels, const trc_volume *volume, trc_error *error)
{
    memcpy(voxels->size, volume->size, sizeof voxels->size);
    for (int axis = 0; axis < 3; axis++)
        voxels->longest_side = fmax(voxels->longest_side, trc_volume_spacing(volume, axis));
    choose_encoding(voxels, volume);
    TRC_TRY(allocate_copy(voxels, 0, error));
    TRC_TRY(allocate_copy(voxels, 1, error));
#pragma omp parallel for
    for (int z = 0; z < voxels->size[2] + TRC_PADDING; z++)
        fill_slice(voxels, volume, z);
    return TRC_OK;
}

void trc_voxels_free(trc_voxels *voxels)
{
    trc_buffer_free(&voxels->copies[0].buffer);
    trc_buffer_free(&voxels->copies[1].buffer);
}
