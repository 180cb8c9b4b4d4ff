/* The coarse grid on which a scan is analysed, and the stages that set the flags of its cells. */
#ifndef TRC_ANATOMY_CELLS_H
#define TRC_ANATOMY_CELLS_H

#include "anatomy/anatomy.h"
#include "base/buffer.h"
#include "base/simd/dispatch.h"

/* A grid of cells of about 2 mm. Its axes are the scan's, reordered so that the last is the one
 * nearest to the world's z. A *mask* has a byte for each cell, which is 0 or 1. */
typedef struct trc_coarse_grid {
    int size[3];
    int scan_axes[3]; /* the scan's axis for each of the grid's */
    int voxels_per_cell[3];
    double length[3];     /* a cell's sides, in millimetres */
    double along_z[3];    /* a step of one millimetre along the world's z, in cells */
    ptrdiff_t strides[3]; /* how much a cell's index grows along each axis */
    ptrdiff_t count;
} trc_coarse_grid;

/* The flags of a cell. A voxel's part follows from these and from the voxel's own value. */
enum {
    TRC_CELL_TABLE = 1,
    TRC_CELL_ENCLOSED = 2, /* the cell holds no outside air */
    TRC_CELL_LUNG = 4,
    TRC_CELL_BONE = 8,
    TRC_CELL_SKIN = 16,      /* some voxel reaches TRC_HU_SKIN */
    TRC_CELL_HALF_FULL = 32, /* the mean reaches TRC_HU_TISSUE */
    TRC_CELL_FULL = 64,      /* the mean reaches TRC_HU_FULL */
    TRC_CELL_WATERY = 128    /* the mean is that of water, brain or muscle */
};

/* In Hounsfield units. The cover of a mattress is so thin that it is blurred with air. Its voxels
 * stay below skin, most of them below the lowest flesh, and its cells are not full. */
enum { TRC_HU_SKIN = -100, TRC_HU_FLESH = -200, TRC_HU_FULL = -300 };

struct trc_anatomy {
    trc_scan_profile profile;
    trc_coarse_grid grid;
    bool has_table;
    trc_buffer flags; /* a byte for each cell */
};

/* The working data that the stages share. Values are Hounsfield units. Any scan but a plain CT is
 * first thresholded into air and tissue. */
typedef struct trc_scan_analysis {
    const trc_volume *scan;
    const trc_scan_profile *profile;
    const trc_coarse_grid *grid;
    trc_box cells;        /* the cells that this rank downsamples, along the scan's axes */
    int16_t *mean, *peak; /* each cell's mean and highest value */
    uint8_t *flags;
    uint8_t *solid;    /* the mask of cells that hold any tissue or table */
    uint8_t *body;     /* the mask of what is thick and soft, and so is surely the patient */
    uint8_t *masks[4]; /* scratch masks, which any stage may overwrite */
} trc_scan_analysis;

/* Half the thickness of the thickest table's shell, in millimetres. A finger is thicker. */
#define TRC_TABLE_SHELL_RADIUS 4.5

/* Returns the bytes to allow for a mask. The spare slices let any mask serve as scratch space for
 * morphology.h, however few slices the grid has. */
static inline size_t trc_mask_bytes(const trc_coarse_grid *grid)
{
    return grid->count + 2 * grid->strides[2];
}

/* Returns the index of the cell that holds the voxel `at`. */
static inline ptrdiff_t trc_cell_of_voxel(const trc_coarse_grid *grid, const int at[3])
{
    ptrdiff_t cell = 0;
    for (int axis = 0; axis < 3; axis++)
        cell += at[grid->scan_axes[axis]] / grid->voxels_per_cell[axis] * grid->strides[axis];
    return cell;
}

static inline double trc_cell_millilitres(const trc_coarse_grid *grid)
{
    return grid->length[0] * grid->length[1] * grid->length[2] / 1000;
}

/* Fills one slice of `mean` and `peak`. The job is a trc_scan_analysis, and the items are the
 * slices of its `cells` along the scan's last axis. */
TRC_DECLARE_KERNEL(trc_downsample_cells);

/* The stages that follow downsampling, in order. The first fills the masks `solid` and `body`, and
 * each of the others sets its flags. */
trc_status trc_find_body(const trc_scan_analysis *analysis, trc_error *error);
trc_status trc_find_table(const trc_scan_analysis *analysis, bool *found, trc_error *error);
trc_status trc_find_cavities(const trc_scan_analysis *analysis, trc_error *error);
trc_status trc_find_bone(const trc_scan_analysis *analysis, trc_error *error);

/* Fills the start of `masks` with the mask of the brain's cells. */
trc_status trc_find_brain(const trc_anatomy *anatomy, trc_buffer *masks, trc_error *error);

#endif
