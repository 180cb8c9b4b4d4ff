/* Rasterises intact cells, one to a SIMD lane. A cell is six tetrahedra around its diagonal (Kuhn,
 * 1960). They meet those of the next cell exactly, and each has a linear inverse. */
#ifndef TRC_CHAINMAIL_RESAMPLE_DRAW_CELLS_H
#define TRC_CHAINMAIL_RESAMPLE_DRAW_CELLS_H

#include "chainmail/resample/tile.h"

/* Draws cells of the brick's row that starts at node index `index`. `chosen` has a bit for each
 * cell to draw. */
void TRC_KERNEL(trc_draw_cells)(trc_voxel_tile *tile, const int index[3], uint32_t chosen);

#endif
