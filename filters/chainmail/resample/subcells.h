/* Groups the voxels of each cut cell by the nodes that they follow, and moves each group. */
#ifndef TRC_CHAINMAIL_RESAMPLE_SUBCELLS_H
#define TRC_CHAINMAIL_RESAMPLE_SUBCELLS_H

#include "chainmail/resample/embedding.h"

/* Makes the subcells and the splats of one brick. Returns false if memory runs out. */
bool trc_split_cut_cells(const trc_embedding *embedding, trc_embedded_brick *brick);

/* Sets the corners and the bounds of `subcell` from `field`. The corners that it does not follow
 * are extrapolated from those that it does. */
void trc_subcell_displace(trc_subcell *subcell, const trc_displacement_field *field);

#endif
