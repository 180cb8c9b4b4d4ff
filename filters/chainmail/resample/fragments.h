/* Collects fragments in a batch, and resolves the batch into the output. */
#ifndef TRC_CHAINMAIL_RESAMPLE_FRAGMENTS_H
#define TRC_CHAINMAIL_RESAMPLE_FRAGMENTS_H

#include "chainmail/resample/tile.h"

/* Samples the tile's fragments, writes those that win, and empties the batch. */
void TRC_KERNEL(trc_resolve_fragments)(trc_voxel_tile *tile);

/* Adds a fragment for each lane in `bits`. Call trc_flush_if_full() after it. */
TRC_INLINE void trc_add_fragments(trc_voxel_fragments *fragments, uint32_t bits, trc_ints slots,
                                  const trc_floats offsets[3])
{
    int count = fragments->count;
    trc_store(fragments->slots + count, trc_compress(bits, slots));
    for (int axis = 0; axis < 3; axis++)
        trc_store(fragments->offsets[axis] + count, trc_compress(bits, (trc_ints)offsets[axis]));
    fragments->count = count + __builtin_popcount(bits);
}

/* Resolves the batch if it has no room for another vector of fragments. */
TRC_INLINE void trc_flush_if_full(trc_voxel_tile *tile)
{
    if (tile->fragments.count > TRC_FRAGMENT_BATCH - TRC_LANES)
        TRC_KERNEL(trc_resolve_fragments)(tile);
}

#endif
