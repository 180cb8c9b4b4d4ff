/* What the parts of the core share. */
#ifndef TRC_SCAN_STACK_H
#define TRC_SCAN_STACK_H

#include "base/simd/dispatch.h"
#include "scan/scan.h"

/* How far `point` lies from the grid's origin along one of its axes, in voxels. */
static inline double trc_grid_index(const trc_grid *grid, const double point[3], int axis)
{
    double length = 0;
    for (int row = 0; row < 3; row++)
        length += (point[row] - grid->origin[row]) * grid->direction[row][axis];
    return length / grid->spacing[axis];
}

/* How many pixels further along each row starts than the one before it. */
static inline double trc_stack_skew(const trc_stack *stack)
{
    return trc_dot(stack->across, stack->down) / trc_dot(stack->across, stack->across);
}

/* Sorts along `normal`, and checks that no slice is missing or there twice. */
trc_status trc_stack_order(trc_stack *stack, const double normal[3], trc_error *error);

/* The last slice at or before layer `k` of the grid, and the weight of the one after it. */
int trc_slice_before(const trc_stack *stack, const trc_grid *grid, int k, double *weight);

typedef struct trc_filling {
    const trc_stack *stack;
    const trc_grid *grid;
    trc_box piece;
    bool labels;
    char *voxels;
} trc_filling;

/* The item is a layer of the piece. */
TRC_DECLARE_KERNEL(trc_fill_layer);

#endif
