#include "shearwarp/classify/voxels.h"

#include "base/mpi/halo_exchange.h"
#include "base/os/threads.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

enum { CACHE_LINE = 64 };

/* Chooses int16_t if that holds every value exactly, and otherwise floats, scaled so that they can
 * neither overflow nor underflow. */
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
    double magnitude = fmax(range.highest - voxels->offset, voxels->offset - range.lowest);
    voxels->scale = magnitude > 1e-250 ? exp2(ilogb(magnitude) - 60) : 1;
}

/* Rounds a stride up to an odd number of cache lines, so that successive slices do not evict each
 * other. */
static ptrdiff_t pad_stride(ptrdiff_t bytes)
{
    return ((bytes + CACHE_LINE - 1) / CACHE_LINE | 1) * CACHE_LINE;
}

static trc_status allocate_copy(trc_voxels *voxels, int row_axis, trc_error *error)
{
    trc_voxel_copy *copy = &voxels->copies[row_axis];
    ptrdiff_t voxel = voxels->floats ? sizeof(float) : sizeof(int16_t);
    ptrdiff_t row = voxel * (voxels->size[row_axis] + TRC_VOXEL_PADDING);
    copy->strides[row_axis] = voxel;
    if (row % 256 == 0)
        row += 16; /* such a stride would put many rows in the same cache set */
    copy->strides[!row_axis] = row;
    /* Kernels load whole vectors even at the end of the last row, so a slice has a spare line. */
    copy->strides[2] = pad_stride(row * (voxels->size[!row_axis] + TRC_VOXEL_PADDING) + CACHE_LINE);
    return trc_buffer_reserve(&copy->buffer, voxels->size[2] + TRC_VOXEL_PADDING, copy->strides[2],
                              "a copy of the volume", error);
}

/* Returns the voxel index that a grid coordinate copies. The padding repeats the edge. */
static int source_index(int grid, int size)
{
    return grid < 1 ? 0 : grid > size ? size - 1 : grid - 1;
}

/* Returns false if the encoding had to change a value. Floats clamp infinity without complaint. */
static bool encode_row(const trc_voxels *voxels, const double *values, int count, void *row)
{
    double offset = voxels->offset, factor = 1 / voxels->scale, lost = 0;
    double lowest = voxels->range.lowest, highest = voxels->range.highest;
    if (voxels->floats) {
#pragma omp simd reduction(+ : lost)
        for (int x = 0; x < count; x++) {
            double value = values[x] < lowest ? lowest : values[x];
            value = value > highest ? highest : value;
            ((float *)row)[x] = (float)((value - offset) * factor);
            lost += fabs(values[x]) < INFINITY ? fabs(value - values[x]) : 0;
        }
        return lost == 0;
    }
#pragma omp simd reduction(+ : lost)
    for (int x = 0; x < count; x++) {
        double value = values[x] > lowest ? values[x] : lowest;
        int stored = (int)((value < highest ? value : highest) - offset);
        ((int16_t *)row)[x] = (int16_t)stored;
        lost += fabs(stored + offset - values[x]);
    }
    return lost == 0;
}

/* Fills slice `z` of the second copy from the first, in bands of rows that fit the cache. */
static inline void transpose_slice(const trc_voxels *voxels, trc_box grid, int z, size_t voxel)
{
    enum { BAND = 32 };
    const trc_voxel_copy *from = &voxels->copies[0], *to = &voxels->copies[1];
    const char *source = (const char *)from->buffer.data + z * from->strides[2];
    char *target = (char *)to->buffer.data + z * to->strides[2];
    ptrdiff_t source_row = from->strides[1], target_row = to->strides[0];
    for (int top = grid.low[1]; top < grid.high[1]; top += BAND) {
        int bottom = top + BAND < grid.high[1] ? top + BAND : grid.high[1];
        for (int x = grid.low[0]; x < grid.high[0]; x++)
            for (int y = top; y < bottom; y++)
                memcpy(target + x * target_row + y * voxel, source + y * source_row + x * voxel,
                       voxel);
    }
}

static bool fill_slice(const trc_voxels *voxels, const trc_volume *volume, trc_box grid, int z)
{
    const trc_voxel_copy *copy = &voxels->copies[0];
    const int *origin = voxels->first, *size = voxels->size;
    int first = source_index(grid.low[0], size[0]), last = source_index(grid.high[0] - 1, size[0]);
    char *slice = (char *)copy->buffer.data + z * copy->strides[2] + grid.low[0] * copy->strides[0];
    double values[TRC_MAX_VOLUME_SIDE + TRC_VOXEL_PADDING];
    bool fits = true;
    for (int y = grid.low[1]; y < grid.high[1]; y++) {
        trc_volume_read_span(volume,
                             (int[]){origin[0] + first, origin[1] + source_index(y, size[1]),
                                     origin[2] + source_index(z, size[2])},
                             last - first + 1, values + first + 1);
        values[first] = values[first + 1];
        values[last + 2] = values[last + 3] = values[last + 1];
        fits &= encode_row(voxels, values + grid.low[0], grid.high[0] - grid.low[0],
                           slice + y * copy->strides[1]);
    }
    if (voxels->floats)
        transpose_slice(voxels, grid, z, sizeof(float));
    else
        transpose_slice(voxels, grid, z, sizeof(int16_t));
    return fits;
}

bool trc_voxels_fill(const trc_voxels *voxels, const trc_volume *volume, trc_box grid)
{
    grid = trc_box_intersect(grid, trc_voxels_grid(voxels));
    if (trc_box_is_empty(grid))
        return true;
    bool fits = true;
#pragma omp parallel for num_threads(trc_thread_count()) reduction(& : fits)
    for (int z = grid.low[2]; z < grid.high[2]; z++)
        fits &= fill_slice(voxels, volume, grid, z);
    return fits;
}

/* Fills the copies. Among ranks it fetches a sixteenth of the slices at a time, so that the receive
 * buffer stays small. */
static trc_status fetch_all(const trc_voxels *voxels, const trc_volume *volume, trc_box box,
                            trc_buffer *memory, trc_error *error)
{
    int rounds = volume->ranks ? 16 : 1, slices = voxels->size[2];
    for (int round = 0; round < rounds; round++) {
        trc_box grid = trc_voxels_grid(voxels), wanted = box;
        grid.low[2] = grid.high[2] * round / rounds;
        grid.high[2] = grid.high[2] * (round + 1) / rounds;
        wanted.low[2] += source_index(grid.low[2], slices);
        wanted.high[2] = box.low[2] + source_index(grid.high[2] - 1, slices) + 1;
        trc_volume part;
        TRC_TRY(trc_exchange_halo(volume, wanted, memory, &part, error));
        if (slices)
            trc_voxels_fill(voxels, &part, grid);
    }
    return TRC_OK;
}

trc_status trc_voxels_create(trc_voxels *voxels, const trc_volume *volume, trc_box box,
                             trc_error *error)
{
    for (int axis = 0; axis < 3; axis++) {
        voxels->first[axis] = box.low[axis];
        voxels->size[axis] = box.high[axis] - box.low[axis];
        voxels->longest_side = fmax(voxels->longest_side, trc_volume_spacing(volume, axis));
    }
    choose_encoding(voxels, volume);
    TRC_TRY(allocate_copy(voxels, 0, error));
    TRC_TRY(allocate_copy(voxels, 1, error));
    trc_buffer memory = {0};
    trc_status status = fetch_all(voxels, volume, box, &memory, error);
    trc_buffer_free(&memory);
    return status;
}

void trc_voxels_free(trc_voxels *voxels)
{
    trc_buffer_free(&voxels->copies[0].buffer);
    trc_buffer_free(&voxels->copies[1].buffer);
}
