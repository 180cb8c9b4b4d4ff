/* A min-max grid for empty-space skipping. Brick b spans grid coordinates 4b to 4b + 4 along each
 * axis, ends included. Each brick's range of values is found once, so a new transfer function costs
 * only one table look-up for each brick. */
#ifndef TRC_SHEARWARP_CLASSIFY_BRICKS_H
#define TRC_SHEARWARP_CLASSIFY_BRICKS_H

#include "shearwarp/classify/preintegration.h"

enum { TRC_MINMAX_BRICK = 4 }; /* the side of a brick, in voxels */

/* An occupancy bitmap, with a bit for each brick that may be visible. There is one for each copy of
 * the voxels, and its rows run along the same axis as that copy's. */
typedef struct trc_occupancy {
    trc_buffer bits;      /* padded so that eight bytes can be read anywhere in a row */
    ptrdiff_t strides[3]; /* in bytes; unused along the rows */
} trc_occupancy;

/* A brick's least and greatest stored value. */
typedef struct trc_brick_range {
    float lowest, highest;
} trc_brick_range;

/* What an overlay does in a brick. */
enum {
    TRC_OVERLAY_ABSENT,
    TRC_OVERLAY_TINTS, /* it is the inside of a translucent label, and only colours the volume */
    TRC_OVERLAY_SHOWS
};

typedef struct trc_bricks {
    int count[3];
    trc_buffer ranges; /* a trc_brick_range for each */
    trc_occupancy occupancy[2];
    trc_occupancy overlaid[2]; /* the occupied bricks in which an overlay is present */
} trc_bricks;

/* Allocates the bricks and finds their ranges. `bricks` must start zeroed, and has to be freed even
 * after a failure. */
trc_status trc_bricks_create(trc_bricks *bricks, const trc_voxels *voxels, trc_error *error);

/* Updates the ranges of the bricks that touch the box `grid`. */
void trc_bricks_measure(const trc_bricks *bricks, const trc_voxels *voxels, trc_box grid);

/* Fills the occupancy bitmaps, and returns the box around the occupied bricks, in bricks. `overlay`
 * is NULL, or says for each brick what an overlay does there. */
trc_box trc_bricks_classify(const trc_bricks *bricks, const trc_preintegration *table,
                            const uint8_t *overlay);

void trc_bricks_free(trc_bricks *bricks);

typedef struct trc_brick_measurement {
    const trc_bricks *bricks;
    const trc_voxels *voxels;
    trc_box box; /* in bricks */
} trc_brick_measurement;

/* The job is a trc_brick_measurement, and the items are the layers of its box along z. */
TRC_DECLARE_KERNEL(trc_measure_layer);

#endif
