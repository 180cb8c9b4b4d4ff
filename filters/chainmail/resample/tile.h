/* One thread's part of the canvas. Moved cells and patches are drawn forwards into it, and so cover
 * all that they should even where tissue folds. Each voxel that one covers is a *hit*. Hits are
 * sampled in batches, and the greatest value at a voxel wins. */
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
    int32_t slots[TRC_FRAGMENT_BATCH];    /* in the tile */
    float offsets[3][TRC_FRAGMENT_BATCH]; /* from there to the source, in voxels */
    int count;

    /* For patches only. */
    bool from_splats;
    const trc_voxel_splat *splats[TRC_FRAGMENT_BATCH];
    float coverages[TRC_FRAGMENT_BATCH]; /* the share that is not air; negative if outside a face */
    float fringes[TRC_FRAGMENT_BATCH];   /* 1 for a hit that gives way to any tissue, else 0 */
    bool from_moving;                    /* whether any patch of this batch moves */
} trc_voxel_fragments;

typedef struct trc_voxel_tile {
    const trc_deformed_output *output;
    trc_box box;
    /* The winning value so far: minus infinity where tissue has left, and NaN where the voxel has
     * not moved and nothing has hit it. */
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
