/* Finds the empty space in a volume. Brick b spans grid coordinates 4b to 4b + 4 along each axis.
 * Its range of values is found once, so new maps only cost a look at each brick. */
#ifndef TRC_SHEARWARP_CLASSIFY_BRICKS_H
#define TRC_SHEARWARP_CLASSIFY_BRICKS_H

#include "shearwarp/classify/preintegration.h"

enum { TRC_BRICK = 4 };

/* A bit for each brick that may be visible, in rows that run as those of a copy of the voxels. */
typedef struct trc_occupancy {
    trc_buffer bits;      /* eight bytes can be read from any place in a row */
    ptrdiff_t strides[3]; /* in bytes; unused along the rows */
} trc_occupancy;

typedef struct trc_bricks {
    int count[3];
    trc_buffer ranges; /* the least and greatest stored value of each, as floats */
    trc_occupancy occupancy[2];
} trc_bricks;

/* `bricks` starts zeroed, and has to be freed after a failure too. */
trc_status trc_bricks_create(trc_bricks *bricks, const trc_voxels *voxels, trc_error *error);

/* Finds anew the ranges of the bricks that touch `grid`. */
void trc_bricks_measure(const trc_bricks *bricks, const trc_voxels *voxels, trc_box grid);

/* Returns the box around the occupied bricks. */
trc_box trc_bricks_classify(const trc_bricks *bricks, const trc_transfer *transfer);

void trc_bricks_free(trc_bricks *bricks);

#endif
