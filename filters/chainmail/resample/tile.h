/* One thread's part of the canvas. Moved cells and patches are drawn forwards into it, and so cover
 * all that they should even where tissue folds. Each voxel that one covers is a *hit*. Hits are
 * sampled in batches, and the greatest value at a voxel wins. */
#ifndef TRC_CHAINMAIL_RESAMPLE_TILE_H
#define TRC_CHAINMAIL_RESAMPLE_TILE_H

#include "base/simd/simd.h"
#include "chainmail/resample/resample.h"

enum {
    TRC_TILE_SLICE = TRC_TILE_WIDTH * TRC_TILE_SIDE,
    TRC_TILE_VOXELS = TRC_TILE_SLICE * TRC_TILE_SIDE,
    TRC_BATCH = 256
};

typedef struct trc_hits {
    int32_t slots[TRC_BATCH];    /* in the tile */
    float offsets[3][TRC_BATCH]; /* from there to the source, in voxels */
    int count;

    /* For patches only. */
    bool from_patches;
    const trc_patch *patches[TRC_BATCH];
    float covers[TRC_BATCH];  /* the share that is not air; negative if outside a face */
    float fringes[TRC_BATCH]; /* 1 for a hit that gives way to any tissue, else 0 */
    bool from_moving;         /* whether any patch of this batch moves */
} trc_hits;

typedef struct trc_tile {
    const trc_canvas *canvas;
    trc_box box;
    /* The winning value so far: minus infinity where tissue has left, and NaN where the voxel has
     * not moved and nothing has hit it. */
    float values[TRC_TILE_VOXELS + TRC_LANES];
    trc_hits hits;
} trc_tile;

TRC_INLINE int trc_slot_at(const trc_tile *tile, int x, int y, int z)
{
    return x - tile->box.low[0] + (y - tile->box.low[1]) * TRC_TILE_WIDTH +
           (z - tile->box.low[2]) * TRC_TILE_SLICE;
}

TRC_INLINE void trc_slot_voxel(const trc_tile *tile, uint32_t slot, int at[3])
{
    at[0] = tile->box.low[0] + (int)(slot % TRC_TILE_WIDTH);
    at[1] = tile->box.low[1] + (int)(slot / TRC_TILE_WIDTH % TRC_TILE_SIDE);
    at[2] = tile->box.low[2] + (int)(slot / TRC_TILE_SLICE);
}

/* Samples the hits, writes those that win, and empties the batch. */
void TRC_KERNEL(trc_resolve_hits)(trc_tile *tile);

/* Adds the lanes in `bits`. Follow it with trc_make_room(). */
TRC_INLINE void trc_add_hits(trc_hits *hits, uint32_t bits, trc_ints slots,
                             const trc_floats offsets[3])
{
    int count = hits->count;
    trc_store(hits->slots + count, trc_compress(bits, slots));
    for (int axis = 0; axis < 3; axis++)
        trc_store(hits->offsets[axis] + count, trc_compress(bits, (trc_ints)offsets[axis]));
    hits->count = count + __builtin_popcount(bits);
}

TRC_INLINE void trc_make_room(trc_tile *tile)
{
    if (tile->hits.count > TRC_BATCH - TRC_LANES)
        TRC_KERNEL(trc_resolve_hits)(tile);
}

/* Draws the plain cells in `chosen`, a bit for each in a brick's row from `place` on. */
void TRC_KERNEL(trc_draw_cells)(trc_tile *tile, const int place[3], uint32_t chosen);

void TRC_KERNEL(trc_vacate_piece)(trc_tile *tile, const trc_piece *piece, const trc_patch *patches);
void TRC_KERNEL(trc_draw_piece)(trc_tile *tile, const trc_piece *piece, const trc_patch *patches);

#endif
