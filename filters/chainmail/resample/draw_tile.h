/* Draws one tile of the deformed volume. It restores the tile, vacates the voxels whose tissue has
 * moved, draws the cells and the splats that land there, and fills what is still vacant with
 * air. */
#ifndef TRC_CHAINMAIL_RESAMPLE_DRAW_TILE_H
#define TRC_CHAINMAIL_RESAMPLE_DRAW_TILE_H

#include "chainmail/resample/output.h"

/* The job is a trc_deformed_output, and the item is the number of a tile. */
TRC_DECLARE_KERNEL(trc_draw_voxel_tile);

#endif
