/* Gives voxels their parts. It is inline so that a kernel can have it at its own width. */
#ifndef TRC_ANATOMY_PARTS_H
#define TRC_ANATOMY_PARTS_H

#include "anatomy/cells.h"

#include <math.h>
#include <string.h>

/* Gives each of `count` voxels in a row, from `at` on, the flags of its cell. */
static inline void trc_read_cell_flags(const trc_anatomy *anatomy, const int at[3], int count,
                                       uint8_t *restrict flags)
{
    const trc_cell_grid *grid = &anatomy->grid;
    const uint8_t *cell = anatomy->flags.data;
    int along = grid->scan_axes[0] == 0 ? 0 : 2, stride = grid->stride[along];
    for (int axis = 0; axis < 3; axis++)
        cell += at[grid->scan_axes[axis]] / grid->stride[axis] * grid->steps[axis];
    const ptrdiff_t step = grid->steps[along];
    int x = 0, left = stride - at[0] % stride;
    /* One wide store for each cell, of which the next overwrites what is too much. */
    for (; stride <= 8 && x + 8 <= count; x += left, left = stride, cell += step)
        memset(flags + x, *cell, 8);
    for (; x < count; x++) {
        flags[x] = *cell;
        if (--left == 0)
            left = stride, cell += step;
    }
}

/* Does trc_anatomy_classify(). */
static inline void trc_classify_voxels(const trc_anatomy *anatomy, const int at[3], int count,
                                       const double *restrict values, uint8_t *restrict parts)
{
    const trc_scan_profile profile = anatomy->profile;
    const bool hounsfield = profile.modality == TRC_MODALITY_CT;
    const double lowest_dense = profile.bone_only ? profile.lowest_tissue
                                : hounsfield      ? TRC_HU_BONE
                                                  : NAN;
    const double fill = profile.masked ? profile.background : NAN;
    const uint8_t always = profile.masked ? TRC_CELL_BONE : 0;
    trc_read_cell_flags(anatomy, at, count, parts);
    for (int x = 0; x < count; x++) {
        uint8_t flags = parts[x] | always;
        uint8_t dark = flags & TRC_CELL_LUNG       ? TRC_PART_LUNG
                       : flags & TRC_CELL_ENCLOSED ? TRC_PART_CAVITY
                                                   : TRC_PART_OUTSIDE;
        uint8_t dense = flags & TRC_CELL_BONE ? TRC_PART_BONE : TRC_PART_CONTRAST;
        uint8_t tissue = flags & TRC_CELL_TABLE      ? TRC_PART_TABLE
                         : values[x] >= lowest_dense ? dense
                                                     : TRC_PART_SOFT;
        bool is_tissue = (values[x] >= profile.lowest_tissue) & (values[x] != fill);
        uint8_t part = is_tissue ? tissue : dark;
        parts[x] = values[x] == values[x] ? part : TRC_PART_OUTSIDE;
    }
}

#endif
