/* What a renderer keeps from one picture to the next. */
#ifndef TRC_SHEARWARP_RENDERER_H
#define TRC_SHEARWARP_RENDERER_H

#include "shearwarp/frame.h"

struct trc_shearwarp {
    trc_volume geometry;
    trc_sharing sharing;
    trc_voxels voxels;
    trc_bricks bricks;
    trc_transfer transfer;
    uint64_t voxel_edition, map_edition;
    trc_voxel_changes changes; /* since the last picture */
    bool classified;
    trc_box own_occupied; /* in bricks */
    trc_cuboid occupied;  /* on any rank, in the whole volume's grid coordinates */

    trc_lighting lighting;
    trc_buffer colors, extents, shield, parcels;
    trc_shearwarp_traffic traffic;
};

#endif
