/* Assembles the slices of a scan into a volume of real values, such as Hounsfield units, on a grid
 * that is orthogonal, evenly spaced and right-handed.
 *
 * Describe the slices in a trc_stack, and call trc_stack_plan() to choose the grid. Then load the
 * pixels of the slices that trc_stack_sources() names, and call trc_stack_fill(). */
#ifndef TRC_SCAN_SCAN_H
#define TRC_SCAN_SCAN_H

#include "base/parallel.h"
#include "base/volume.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One image of a scan. Lengths are in the caller's unit, which messages take to be millimetres. */
typedef struct trc_slice {
    double position[3];      /* the centre of its first pixel */
    double slope, intercept; /* real value = stored value * slope + intercept */
    trc_scalar_type type;
    int bits;           /* how many of an integer's bits are used; 0 means all */
    int number;         /* the scanner's instance number, or 0 if unknown */
    int source;         /* a tag by which the caller knows the slice after sorting */
    const void *pixels; /* row by row, components interleaved; may be NULL until it is needed */
} trc_slice;

/* The slices of one volume. They are parallel and of one size, but may come in any order and be
 * unevenly spaced. */
typedef struct trc_stack {
    int width, height, components;
    double across[3], down[3]; /* the vectors to the next pixel and to the next row */
    double thickness;          /* used as the slice spacing if there is only one slice */
    trc_slice *slices;
    int count;
} trc_stack;

/* The regular grid that a stack is assembled on. */
typedef struct trc_grid {
    int size[3];
    double origin[3], spacing[3];
    double direction[3][3]; /* its columns are the grid's unit axes */
    /* The voxels keep the stored type if no slice is rescaled. Otherwise they are 16-bit integers
     * if those hold every possible value, or else floating point. */
    trc_scalar_type type;
    bool resampled; /* true if the slices are tilted, skewed or unevenly spaced */
} trc_grid;

/* Sorts the slices in place along their normal, and chooses a grid that covers them at their finest
 * spacing. Fails if a slice is missing, or if two have the same position. It reads no pixels. */
trc_status trc_stack_plan(trc_stack *stack, trc_grid *grid, trc_error *error);

/* Finds which of the sorted slices are needed to fill the box `piece` of the grid. They run from
 * `range[0]` up to but not including `range[1]`. */
void trc_stack_sources(const trc_stack *stack, const trc_grid *grid, trc_box piece, int range[2]);

/* Writes the box `piece` of the grid to `voxels`, in the grid's type and with x varying fastest. A
 * voxel that no slice covers gets the lowest value of the slices on either side of it. Resampling
 * is linear, or nearest-neighbour if `labels` is set. */
trc_status trc_stack_fill(const trc_stack *stack, const trc_grid *grid, trc_box piece, bool labels,
                          void *voxels, trc_progress progress, trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
