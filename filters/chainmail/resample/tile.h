/* A tile is a box of the output that one thread draws. Moved cells and splats are rasterised into
 * it, so they cover all that they should even where tissue folds. Each voxel that one of them
 * covers gives a *fragment*. Fragments are sampled in batches, and the greatest value at a voxel
 * wins, as in a depth test.
 *
 * A *slot* is a voxel's offset in the tile's `values`. */
#ifndef TRC_CHAINMAIL_RESAMPLE_TILE_H
#define TRC_CHAINMAIL_RESAMPLE_TILE_H

#include "base/simd/simd.h"
#include "chainmail/resample/output.h"

enum {
    TRC_VOXEL_TILE_SLICE = TRC_VOXEL_TILE_WIDTH * TRC_VOXEL_TILE_SIDE,
    TRC_VOXEL_TILE_SLOTS = TRC_VOXEL_TILE_SLICE * TRC_VOXEL_TILE_SIDE,
    TRC_FRAGMENT_BATCH = 256
};

typedef struct trc_voxel_fragments {
    int32_t slots[TRC_FRAGMENT_BATCH];    /* the voxel that each fragment covers */
    float offsets[3][TRC_FRAGMENT_BATCH]; /* from that voxel to its source, in voxels */
    int count;

    /* The other fields are used only while splats are drawn. */
    bool from_splats;
    const trc_voxel_splat *splats[TRC_FRAGMENT_BATCH];
    /* The fraction of each fragment that is not air. It is negated outside a cut plane. */
    float coverages[TRC_FRAGMENT_BATCH];
    /* 1 for a fragment at the rim of its splat, which gives way to any tissue, and otherwise 0. */
    float fringes[TRC_FRAGMENT_BATCH];
    bool from_moving; /* whether any splat in this batch moves */
} trc_voxel_fragments;

typedef struct trc_voxel_tile {
    const trc_deformed_output *output;
    trc_box box;
    /* The winning value so far at each voxel. It is minus infinity where tissue has left, and
     * infinity where tissue at rest has been found. It is NaN where the voxel has not moved and no
     * fragment has won. */
    float values[TRC_VOXEL_TILE_SLOTS + TRC_LANES];
    trc_voxel_fragments fragments;
} trc_voxel_tile;

TRC_INLINE int trc_slot_at(const trc_voxel_tile *tile, int x, int y, int z)
{
    return x - tile->box.low[0] + (y - tile->box.low[1]) * TRC_VOXEL_TILE_WIDTH +
           (z - tile->box.low[2]) * TRC_VOXEL_TILE_SLICE;
}

TRC_INLINE void trc_slot_voxel(const trc_voxel_tile *tile, uint32_t slot, int at[3])
{
    at[0] = tile->box.low[0] + (int)(slot % TRC_VOXEL_TILE_WIDTH);
    at[1] = tile->box.low[1] + (int)(slot / TRC_VOXEL_TILE_WIDTH % TRC_VOXEL_TILE_SIDE);
    at[2] = tile->box.low[2] + (int)(slot / TRC_VOXEL_TILE_SLICE);
}

#endif
