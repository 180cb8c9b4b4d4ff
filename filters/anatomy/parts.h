/* Classifies voxels into body parts. The functions are inline, so that a kernel which calls them
 * gets them vectorised for its own instruction set. */
#ifndef TRC_ANATOMY_PARTS_H
#define TRC_ANATOMY_PARTS_H

#include "anatomy/cells.h"

#include <math.h>
#include <string.h>

/* Looks up the byte in `cells` for each of `count` consecutive voxels of a row, starting at `at`.
 */
static inline void trc_read_cells(const trc_coarse_grid *grid, const uint8_t *cells,
                                  const int at[3], int count, uint8_t *restrict bytes)
{
    const uint8_t *cell = cells + trc_cell_of_voxel(grid, at);
    int along = grid->scan_axes[0] == 0 ? 0 : 2, per_cell = grid->voxels_per_cell[along];
    const ptrdiff_t step = grid->strides[along];
    int x = 0, left = per_cell - at[0] % per_cell;
    /* Writes eight bytes for each cell. The next cell overwrites any that were too many. */
    for (; per_cell <= 8 && x + 8 <= count; x += left, left = per_cell, cell += step)
        memset(bytes + x, *cell, 8);
    for (; x < count; x++) {
        bytes[x] = *cell;
        if (--left == 0)
            left = per_cell, cell += step;
    }
}

/* The inline body of trc_anatomy_classify(). */
static inline void trc_classify_voxels(const trc_anatomy *anatomy, const int at[3], int count,
                                       const double *restrict values, uint8_t *restrict parts)
{
    const trc_scan_profile profile = anatomy->profile;
    const bool hounsfield = profile.modality == TRC_MODALITY_CT;
    const double lowest_dense = profile.bone_only ? profile.lowest_tissue
                                : hounsfield      ? TRC_HU_BONE
                                                  : NAN;
    const double fill = profile.masked ? profile.background : NAN;
    /* A masked CT skips the search for bone, so all its dense voxels count as bone. */
    const uint8_t always = profile.masked ? TRC_CELL_BONE : 0;
    trc_read_cells(&anatomy->grid, anatomy->flags.data, at, count, parts);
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
        bool is_number = values[x] == values[x];
        parts[x] = is_number ? part : TRC_PART_OUTSIDE;
    }
}

#endif
