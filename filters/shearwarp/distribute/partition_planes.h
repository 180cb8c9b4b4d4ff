/* Confines a cube-map face to one rank's part of the k-d partition.
 *
 * All ranks lay out the same rays. Each slab of a ray belongs wholly to the rank that has its
 * midpoint, so together the ranks take exactly the samples that a single rank would.
 *
 * A rank's *ghost layer* is the three voxels just in front of its part. When the pictures are
 * blended after the warp, a rank composites that layer too, to learn which of its rays are
 * hidden. */
#ifndef TRC_SHEARWARP_DISTRIBUTE_PARTITION_PLANES_H
#define TRC_SHEARWARP_DISTRIBUTE_PARTITION_PLANES_H

#include "shearwarp/factorize/cubemap_face.h"

/* Returns the box of voxels that `rank` needs: its own part and a halo. */
trc_box trc_needed_voxels(const trc_volume *geometry, const trc_sharing *sharing, int rank);

/* Returns whether the eye is on the lower side of the partition's plane at `position` along `axis`.
 * The rays of `face` then meet that side first. */
bool trc_lower_is_nearer(const trc_cubemap_face *face, const trc_sharing *sharing, int axis,
                         double position);

/* Returns `face` confined to the part of `rank`, if `order` is NULL. If `order` lists the ranks
 * from front to back, returns the face for the rank's ghost layer instead. */
trc_cubemap_face trc_confine_face(const trc_cubemap_face *face, const trc_sharing *sharing,
                                  int rank, const trc_voxels *voxels, const int *order);

#endif
