/* Erosion and dilation of masks. */
#ifndef TRC_ANATOMY_MORPHOLOGY_H
#define TRC_ANATOMY_MORPHOLOGY_H

#include "anatomy/cells.h"

/* Each works in place and overwrites `spare`. It goes by steps of one cell, as many along each axis
 * as come nearest to `radius` millimetres. The mask is taken to go on past the grid's edges. */
void trc_erode(const trc_cell_grid *grid, uint8_t *mask, double radius, uint8_t *spare);

/* `within` is a mask that no step may leave, or NULL. Unlike erosion this takes at least one step
 * along each axis. */
void trc_dilate(const trc_cell_grid *grid, uint8_t *mask, double radius, const uint8_t *within,
                uint8_t *spare);

/* Declares `cell` and takes it through the grid. The count is copied because a write to a mask
 * could change it for all that the compiler knows, which would keep the loop from vectorising. */
// NOLINTBEGIN(bugprone-macro-parentheses): `cell` is declared here
#define TRC_FOR_CELLS(grid, cell)                                                                  \
    for (ptrdiff_t cell = 0, cell_count = (grid)->count; cell < cell_count; cell++)
// NOLINTEND(bugprone-macro-parentheses)

#endif
