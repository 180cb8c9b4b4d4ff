/* Finds the node that each voxel near a seam belongs to: the nearest that it can reach without
 * crossing a blade or, in a release, passing between soft and rigid tissue. */
#ifndef TRC_CHAINMAIL_RESAMPLE_OWNERS_H
#define TRC_CHAINMAIL_RESAMPLE_OWNERS_H

#include "chainmail/resample/embedding.h"

typedef struct trc_owned_voxel {
    float value;
    int32_t owner; /* a node, or negative if it reaches none */
    int32_t blade; /* one that severs any of its links */
    uint8_t material, links;
    bool released, visited;
} trc_owned_voxel;

typedef struct trc_owners {
    const trc_lattice *lattice;
    /* The voxels to a cell's width around the seams, and one more layer, which has no links. */
    trc_box box;
    ptrdiff_t steps[3];
    trc_owned_voxel *voxels; /* free() it */
} trc_owners;

/* False if memory runs out. */
bool trc_find_owners(const trc_embedding *embedding, const trc_embedded_brick *brick,
                     trc_owners *owners);

static inline trc_owned_voxel *trc_owned(const trc_owners *owners, const int at[3])
{
    return owners->voxels + trc_box_index(owners->box, at);
}

#endif
