/* Erosion and dilation of masks. */
#ifndef TRC_ANATOMY_MORPHOLOGY_H
#define TRC_ANATOMY_MORPHOLOGY_H

#include "anatomy/cells.h"
#include "base/os/threads.h"

/* Erodes `mask` in place by about `radius` millimetres, and overwrites the mask `scratch`. It works
 * in passes of one cell, and rounds the radius to whole cells along each axis. The grid's edges do
 * not erode the mask. */
void trc_erode(const trc_coarse_grid *grid, uint8_t *mask, double radius, uint8_t *scratch);

/* Dilates `mask` in the same way, but always by at least one cell along each axis. Unless `within`
 * is NULL, each pass is clipped to that mask (a geodesic dilation). */
void trc_dilate(const trc_coarse_grid *grid, uint8_t *mask, double radius, const uint8_t *within,
                uint8_t *scratch);

/* Loops `cell` over all the grid's indices, in parallel and in SIMD lanes. The body may write only
 * to its own cell. */
// NOLINTBEGIN(bugprone-macro-parentheses): `cell` is declared here
#define TRC_FOR_CELLS(grid, cell)                                                                  \
    _Pragma("omp parallel for simd num_threads(trc_thread_count())") for (ptrdiff_t cell = 0;      \
                                                                          cell < (grid)->count;    \
                                                                          cell++)
// NOLINTEND(bugprone-macro-parentheses)

#endif
