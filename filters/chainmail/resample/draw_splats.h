/* Rasterises the voxels of cut cells as splats, each under a linear approximation of its subcell's
 * motion. Neighbouring splats overlap, because their motions need not quite agree. At a cut plane,
 * a splat fades to air over one voxel. */
#ifndef TRC_CHAINMAIL_RESAMPLE_DRAW_SPLATS_H
#define TRC_CHAINMAIL_RESAMPLE_DRAW_SPLATS_H

#include "chainmail/resample/tile.h"

/* Marks the voxels of `tile` that the subcell's splats have left. `splats` is its first splat. */
void TRC_KERNEL(trc_vacate_subcell)(trc_voxel_tile *tile, const trc_subcell *subcell,
                                    const trc_voxel_splat *splats);

/* Adds a fragment for each voxel of `tile` that one of those splats covers. */
void TRC_KERNEL(trc_draw_subcell)(trc_voxel_tile *tile, const trc_subcell *subcell,
                                  const trc_voxel_splat *splats);

#endif
