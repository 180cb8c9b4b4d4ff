/* Chooses the value that fills the space which tissue leaves. */
#ifndef TRC_CHAINMAIL_RESAMPLE_AIR_H
#define TRC_CHAINMAIL_RESAMPLE_AIR_H

#include "chainmail/lattice/lattice.h"

/* Sets `air` to one voxel of `channel`'s type: the channel's median over a sample of the scan's
 * air. `air_voxels` caches that sample, and is filled if it is empty. All ranks must call it. */
trc_status trc_choose_air(const trc_lattice *lattice, const trc_volume *channel, bool is_scan,
                          trc_list *air_voxels, char *air, trc_error *error);

#endif
