#include "shearwarp/classify/voxels.h"

#include "base/mpi/halo_exchange.h"
#include "base/parallel.h"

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

bool trc_voxels_fill(const trc_voxels *voxels, const trc_volume *volume, trc_box grid)
{
    grid = trc_box_intersect(grid, trc_voxels_grid(voxels));
    if (trc_box_is_empty(grid))
        return true;
    bool fits[TRC_MAX_VOLUME_SIDE + TRC_VOXEL_PADDING];
    int slices = grid.high[2] - grid.low[2];
    trc_for_each(slices, TRC_DISPATCH(trc_copy_slice, voxels->simd),
                 &(trc_voxel_fill){voxels, volume, grid, fits}, (trc_progress){0}, NULL);
    return !memchr(fits, false, slices);
}

bool trc_voxels_reencode(trc_voxels *voxels, const trc_volume *volume, trc_box *grid)
{
    const trc_voxels old = *voxels;
    choose_encoding(voxels, volume);
    if (voxels->floats != old.floats)
        return false;
    if (voxels->offset != old.offset || voxels->scale != old.scale)
        *grid = trc_voxels_grid(voxels);
    return trc_voxels_fill(voxels, volume, *grid);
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
        wanted.low[2] += trc_source_index(grid.low[2], slices);
        wanted.high[2] = box.low[2] + trc_source_index(grid.high[2] - 1, slices) + 1;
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
    TRC_TRY(trc_simd_choose(&voxels->simd, error));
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
