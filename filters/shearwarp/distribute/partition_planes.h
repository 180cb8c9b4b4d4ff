/* Confines a face to one rank's share of the volume.
 *
 * All ranks lay out the same rays. Each slab of a ray goes whole to the rank that has its middle,
 * so that between them the ranks take the very samples that one would. */
#ifndef TRC_SHEARWARP_DISTRIBUTE_PARTITION_PLANES_H
#define TRC_SHEARWARP_DISTRIBUTE_PARTITION_PLANES_H

#include "shearwarp/factorize/cubemap_face.h"

/* The voxels that `rank` needs. */
trc_box trc_needed_voxels(const trc_volume *geometry, const trc_sharing *sharing, int rank);

/* Whether, along every ray of `face`, the lower side of a plane of the frame comes first. */
bool trc_lower_is_nearer(const trc_face *face, const trc_sharing *sharing, int axis, double place);

/* With an `order` of the ranks from front to back, the face is the share's *shield* instead: a thin
 * layer of the neighbours that lie before it. */
trc_face trc_confine_face(const trc_face *face, const trc_sharing *sharing, int rank,
                          const trc_voxels *voxels, const int *order);

#endif
