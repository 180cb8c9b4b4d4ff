/* The renderer's two copies of a volume, laid out so that the slices along any axis have contiguous
 * rows.
 *
 * The copies are padded by repeating the edge voxels, once before and twice after, so that
 * interpolation and gradients need no bounds checks. *Grid coordinates* count that padding: they
 * are voxel indices plus one. In this file and in bricks.h, they start at the rank's `first`
 * voxel. */
#ifndef TRC_SHEARWARP_CLASSIFY_VOXELS_H
#define TRC_SHEARWARP_CLASSIFY_VOXELS_H

#include "base/box.h"
#include "base/buffer.h"
#include "base/simd/dispatch.h"
#include "base/volume.h"

enum { TRC_VOXEL_PADDING = 3 };

typedef struct trc_voxel_copy {
    trc_buffer buffer;
    ptrdiff_t strides[3]; /* in bytes, along x, y and z */
} trc_voxel_copy;

typedef struct trc_voxels {
    trc_voxel_copy copies[2]; /* the rows of one run along x, and those of the other along y */
    int first[3], size[3];    /* the box of voxels that this rank has, without the padding */
    double longest_side;      /* of one voxel, in world units */
    bool floats;              /* whether voxels are stored as float rather than int16_t */
    double offset, scale;     /* value = offset + scale * what is stored */
    trc_value_range range;    /* of the whole volume; never empty */
    trc_simd simd;            /* of the kernels that fill and measure the copies */
} trc_voxels;

/* Copies the voxels in `box`, fetching those that other ranks hold. It is collective. `voxels` must
 * start zeroed, and has to be freed even after a failure. */
trc_status trc_voxels_create(trc_voxels *voxels, const trc_volume *volume, trc_box box,
                             trc_error *error);

/* Copies the voxels in the box `grid` again. Returns false if the encoding cannot hold one of
 * them. */
bool trc_voxels_fill(const trc_voxels *voxels, const trc_volume *volume, trc_box grid);

/* Does the same after such a failure, with the encoding that suits the volume now. If that changes
 * what is stored elsewhere, it widens `grid` to all voxels. Returns false if the copies would need
 * another type. */
bool trc_voxels_reencode(trc_voxels *voxels, const trc_volume *volume, trc_box *grid);

/* Returns the box of all stored voxels, padding included, in grid coordinates. */
static inline trc_box trc_voxels_grid(const trc_voxels *voxels)
{
    trc_box grid = trc_box_of_size(voxels->size);
    for (int axis = 0; axis < 3; axis++)
        grid.high[axis] += TRC_VOXEL_PADDING;
    return grid;
}

void trc_voxels_free(trc_voxels *voxels);

/* Returns the voxel index that a grid coordinate copies. The padding repeats the edge. */
static inline int trc_source_index(int grid, int size)
{
    return grid < 1 ? 0 : grid > size ? size - 1 : grid - 1;
}

/* The arguments of trc_voxels_fill(), and its result for each slice. */
typedef struct trc_voxel_fill {
    const trc_voxels *voxels;
    const trc_volume *volume;
    trc_box grid;
    bool *fits;
} trc_voxel_fill;

/* The job is a trc_voxel_fill, and the items are the slices of its `grid`. */
TRC_DECLARE_KERNEL(trc_copy_slice);

#endif
