/* What the two kernels need to draw one face of one picture. */
#ifndef TRC_SHEARWARP_FRAME_H
#define TRC_SHEARWARP_FRAME_H

#include "base/simd/dispatch.h"
#include "lighting/prepared.h"
#include "shearwarp/factorize/cubemap_face.h"

/* Where the voxels differ from those of an earlier edition. */
typedef struct trc_voxel_changes {
    uint64_t since;
    trc_box grid;
} trc_voxel_changes;

typedef struct trc_frame {
    trc_simd simd;
    bool clamps;        /* whether the lights can make a sample brighter than white */
    float opaque_limit; /* rays stop once they let through less than this */
    uint64_t voxel_edition, map_edition; /* change with `voxels`, and with `bricks` or `transfer` */
    trc_voxel_changes changes;
    trc_progress progress; /* of this face */
    const trc_shearwarp_view *view;
    const trc_voxels *voxels;
    const trc_bricks *bricks;
    const trc_transfer *transfer;
    const trc_lighting *lighting;
    const trc_face *face;
    const trc_image *image;
    /* The intermediate image: premultiplied RGBA in 16 bits each. */
    void *colors;
    /* Until the ranks have blended them, projections keep a value and a length there, as floats. */
    bool unclassified;
    const void *shield; /* NULL, or the like for this share's shield; see borders.h */
    /* Only if the view has depths: two images of two floats for each ray, in *nearness*, which is
     * 1 - depth. The first has where the ray's opacity starts and ends. The second has where a
     * surface cut the ray short, or zero, and how much nearness a slab is worth. */
    void *extents, *cuts;
} trc_frame;

#endif
