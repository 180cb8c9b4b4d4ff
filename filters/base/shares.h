/* Divides a volume among ranks, by halving it again and again along the axes of a *frame*. */
#ifndef TRC_BASE_SHARES_H
#define TRC_BASE_SHARES_H

#include "base/volume.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The part of the frame that the `count` ranks from `first` on have between them. */
typedef struct trc_share {
    trc_cuboid space;
    int first, count;
} trc_share;

typedef struct trc_sharing {
    trc_matrix index_to_frame;
    trc_share whole;
} trc_sharing;

/* Among the first `count` ranks. With no `placement` the frame is the volume's own grid; otherwise
 * it is the world in which that puts the volume. */
trc_sharing trc_sharing_make(const trc_volume *geometry, const trc_matrix *placement, int count);

/* For a share of several ranks. Returns the axis, along which `halves[0]` is the lower. */
int trc_halve(const trc_share *share, trc_share halves[2]);

/* Its count is zero for a rank that has none. */
trc_share trc_share_of(const trc_sharing *sharing, int rank);

/* A point outside the whole goes to a rank at the edge. */
int trc_rank_at(const trc_sharing *sharing, const double point[3]);

/* Around the share, in voxel indices. */
trc_cuboid trc_share_indices(const trc_sharing *sharing, const trc_share *share);

/* A rank's piece of the grid of `points`, which may reach past the volume, for a sharing in its own
 * frame. Each cell is in one piece, so neighbours have their outer points in common. */
trc_box trc_share_points(const trc_sharing *sharing, int rank, trc_box points);

#ifdef __cplusplus
}
#endif
#endif
