/* Fits a regular grid to a stack of slices. A *layer* is one plane of the grid's voxels, as opposed
 * to a slice of the scan. */
#ifndef TRC_SCAN_RESAMPLE_GRID_H
#define TRC_SCAN_RESAMPLE_GRID_H

#include "scan/scan.h"

/* Returns how far `point` lies from the grid's origin along one of its axes, in voxels. */
static inline double trc_grid_index(const trc_grid *grid, const double point[3], int axis)
{
    double length = 0;
    for (int row = 0; row < 3; row++)
        length += (point[row] - grid->origin[row]) * grid->direction[row][axis];
    return length / grid->spacing[axis];
}

/* Returns how many pixels further along each row starts than the row before. It is 0 if rows and
 * columns are perpendicular. */
static inline double trc_stack_skew(const trc_stack *stack)
{
    return trc_dot(stack->across, stack->down) / trc_dot(stack->across, stack->across);
}

/* Sets the grid's direction and its spacing within a layer. `normal` gets the slices' unit
 * normal. */
trc_status trc_scan_choose_axes(const trc_stack *stack, trc_grid *grid, double normal[3],
                                trc_error *error);

/* Sets the rest of the grid, once it has its axes and the slices are sorted along `normal`. */
trc_status trc_scan_fit_grid(const trc_stack *stack, const double normal[3], trc_grid *grid,
                             trc_error *error);

/* Returns the last slice at or before layer `k`. `weight` gets the interpolation weight of the next
 * slice, from 0 to 1. */
int trc_slice_before(const trc_stack *stack, const trc_grid *grid, int k, double *weight);

#endif
