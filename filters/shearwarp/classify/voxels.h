/* The renderer's own copies of a volume, laid out so that every slice has contiguous rows.
 *
 * Edge voxels are repeated, once before and twice after, so that interpolation and gradients need
 * no bounds checks. *Grid* coordinates count that padding: they are voxel indices plus one. Here
 * and in bricks.h those are counted from `first`. */
#ifndef TRC_SHEARWARP_CLASSIFY_VOXELS_H
#define TRC_SHEARWARP_CLASSIFY_VOXELS_H

#include "base/box.h"
#include "base/buffer.h"
#include "base/volume.h"

enum { TRC_PADDING = 3 };

typedef struct trc_voxel_copy {
    trc_buffer buffer;
    ptrdiff_t strides[3]; /* in bytes, along x, y and z */
} trc_voxel_copy;

typedef struct trc_voxels {
    trc_voxel_copy copies[2]; /* with rows along x, and along y */
    int first[3], size[3];    /* of the voxels that this rank has, without the padding */
    double longest_side;      /* of a voxel */
    bool floats;              /* otherwise int16_t */
    double offset, scale;     /* value = offset + scale * what is stored */
    trc_value_range range;    /* never empty */
} trc_voxels;

/* Collective. Copies `box` of the volume. `voxels` starts zeroed, and has to be freed after a
 * failure too. */
trc_status trc_voxels_create(trc_voxels *voxels, const trc_volume *volume, trc_box box,
                             trc_error *error);

/* Copies `grid` anew. False if the encoding cannot hold one of its values. */
bool trc_voxels_fill(const trc_voxels *voxels, const trc_volume *volume, trc_box grid);

static inline trc_box trc_voxels_grid(const trc_voxels *voxels)
{
    trc_box grid = trc_box_of_size(voxels->size);
    for (int axis = 0; axis < 3; axis++)
        grid.high[axis] += TRC_PADDING;
    return grid;
}

void trc_voxels_free(trc_voxels *voxels);

#endif
