/* Puts the slices of a scan together on a square, even and right-handed grid, in real values. */
#ifndef TRC_SCAN_SCAN_H
#define TRC_SCAN_SCAN_H

#include "base/parallel.h"
#include "base/volume.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct trc_slice {
    double position[3];      /* of the centre of its first pixel */
    double slope, intercept; /* take a stored value to a real one */
    trc_scalar_type type;
    int bits;           /* how many of an integer's bits are used; 0 is all */
    int number;         /* as the scanner counted, or 0 */
    int source;         /* the caller's own, to know the slice by */
    const void *pixels; /* interleaved components, then rows; may be NULL until it is needed */
} trc_slice;

/* Parallel slices of one size, in any order and at any distances. */
typedef struct trc_stack {
    int width, height, components;
    double across[3], down[3]; /* the steps to the next pixel and to the next row */
    double thickness;          /* stands in for the spacing of a single slice */
    trc_slice *slices;
    int count;
} trc_stack;

typedef struct trc_grid {
    int size[3];
    double origin[3], spacing[3];
    double direction[3][3]; /* its columns are the axes */
    /* The stored type if no slice is scaled, else 16-bit integers if they hold every possible
     * value, else floating point. */
    trc_scalar_type type;
    bool resampled; /* because the slices are tilted, skewed or unevenly spaced */
} trc_grid;

/* Sorts the slices along the normal, and chooses a grid that covers them at their finest spacing.
 * Refuses a stack that lacks a slice, or has two in one place. Reads no pixels. */
trc_status trc_stack_plan(trc_stack *stack, trc_grid *grid, trc_error *error);

/* The sorted slices that `piece` of the grid is made from: `range[0]` up to but not `range[1]`. */
void trc_stack_sources(const trc_stack *stack, const trc_grid *grid, trc_box piece, int range[2]);

/* Writes the voxels of `piece`. Where no slice reaches, they get the lowest value of the slices
 * around them. `labels` are never blended. */
trc_status trc_stack_fill(const trc_stack *stack, const trc_grid *grid, trc_box piece, bool labels,
                          void *voxels, trc_progress progress, trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
