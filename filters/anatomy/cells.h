/* The coarse grid on which a scan is studied, and what each stage finds there. */
#ifndef TRC_ANATOMY_CELLS_H
#define TRC_ANATOMY_CELLS_H

#include "anatomy/anatomy.h"
#include "base/buffer.h"
#include "base/simd/dispatch.h"

/* Cells of about 2 mm. The axes are the scan's, reordered so that the last is nearest to the
 * world's z. A *mask* has a byte for each cell, which is 0 or 1. */
typedef struct trc_cell_grid {
    int size[3];
    int scan_axes[3];
    int stride[3];     /* in voxels */
    double length[3];  /* of a cell, in millimetres */
    double along_z[3]; /* a millimetre along the world's z, in cells */
    ptrdiff_t steps[3], count;
} trc_cell_grid;

/* Flags of a cell. Together with a voxel's own value they give its part. */
enum {
    TRC_CELL_TABLE = 1,
    TRC_CELL_NEAR_PATIENT = 2, /* holds, or may hold, a voxel of the patient */
    TRC_CELL_ENCLOSED = 4,
    TRC_CELL_LUNG = 8,
    TRC_CELL_BONE = 16
};

struct trc_anatomy {
    trc_scan_profile profile;
    trc_cell_grid grid;
    bool has_table;
    trc_buffer flags;
};

/* What the stages share. Values are Hounsfield units; other scans become air and water. */
typedef struct trc_study {
    const trc_volume *scan;
    const trc_scan_profile *profile;
    const trc_cell_grid *grid;
    trc_box cells; /* those whose voxels this rank holds */
    int16_t *mean, *peak;
    uint8_t *flags;
    uint8_t *solid;    /* the mask of cells with any tissue, or table */
    uint8_t *trunk;    /* the mask of what is thick and soft, and so is surely the patient */
    uint8_t *masks[4]; /* for a stage's own use */
} trc_study;

static inline double trc_cell_millilitres(const trc_cell_grid *grid)
{
    return grid->length[0] * grid->length[1] * grid->length[2] / 1000;
}

/* Fills one layer of `mean` and `peak`. The job is the study, and the item counts from the first
 * layer of its `cells` along the scan's last axis. */
TRC_DECLARE_KERNEL(trc_downsample_layer);

/* The stages, in order. Each adds its flags. */
trc_status trc_find_trunk(const trc_study *study, trc_error *error);
trc_status trc_find_table(const trc_study *study, bool *found, trc_error *error);
trc_status trc_find_cavities(const trc_study *study, trc_error *error);
trc_status trc_find_bone(const trc_study *study, trc_error *error);

#endif
