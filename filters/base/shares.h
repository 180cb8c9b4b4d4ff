/* A k-d partition of a volume among ranks. Space is split in two recursively, until each rank has
 * one box.
 *
 * The splitting planes are aligned with the axes of a coordinate system called the *frame*. A
 * *share* is a node of the k-d tree. base/mpi/kd_partition.c implements this header. */
#ifndef TRC_BASE_SHARES_H
#define TRC_BASE_SHARES_H

#include "base/volume.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A node of the k-d tree: a box in the frame, and the `count` ranks from `first` on that divide it.
 * A leaf has one rank. */
typedef struct trc_share {
    trc_cuboid space;
    int first, count;
} trc_share;

/* A k-d partition. Only the root, `whole`, is stored; the other nodes are computed from it. */
typedef struct trc_sharing {
    trc_matrix index_to_frame;
    trc_share whole;
} trc_sharing;

/* Partitions a volume among the first `count` ranks. It reads no voxels. `placement` moves the
 * volume within the world, and the frame is then the world. If `placement` is NULL or singular, the
 * frame is the volume's own grid, scaled by its spacing. */
trc_sharing trc_sharing_make(const trc_volume *geometry, const trc_matrix *placement, int count);

/* Splits a node of two or more ranks into its children, and returns the axis of the split.
 * `halves[0]` is the lower child along that axis. It gets half of the ranks, rounded down, and
 * space in proportion. */
int trc_halve(const trc_share *share, trc_share halves[2]);

/* Returns the leaf of `rank`. Its `count` is 0 if the rank is not in the partition. */
trc_share trc_share_of(const trc_sharing *sharing, int rank);

/* Returns the rank whose leaf contains `point`, which is in the frame. A point outside the root
 * goes to a rank at the edge. */
int trc_rank_at(const trc_sharing *sharing, const double point[3]);

/* Returns the bounding box of a node, in voxel indices. */
trc_cuboid trc_share_indices(const trc_sharing *sharing, const trc_share *share);

/* Returns the part of `points` that belongs to `rank`. The part may be empty. `points` is a box of
 * voxel indices, and may reach beyond the volume. Each cell between the points belongs to one rank,
 * so neighbours have their boundary points in common. The partition must have been made with no
 * `placement`. */
trc_box trc_share_points(const trc_sharing *sharing, int rank, trc_box points);

#ifdef __cplusplus
}
#endif
#endif
