/* The kernel that copies, rescales or resamples slices into the grid. */
#ifndef TRC_SCAN_RESAMPLE_FILL_H
#define TRC_SCAN_RESAMPLE_FILL_H

#include "base/simd/dispatch.h"
#include "scan/scan.h"

/* The arguments of trc_stack_fill(). */
typedef struct trc_scan_fill_job {
    const trc_stack *stack;
    const trc_grid *grid;
    trc_box piece;
    bool labels;
    char *voxels;
} trc_scan_fill_job;

/* Fills one layer of `piece`. The item is that layer's number, counted from the first of
 * `piece`. */
TRC_DECLARE_KERNEL(trc_scan_fill_layer);

#endif
