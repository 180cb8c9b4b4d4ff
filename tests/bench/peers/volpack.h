/* VolPack is Lacroute's own shear-warp renderer. It runs on one thread, takes 8-bit voxels, draws
 * parallel projections only, and here gives the whole scan one colour. */
#ifndef TRC_BENCH_PEERS_VOLPACK_H
#define TRC_BENCH_PEERS_VOLPACK_H

#include "fixtures/scans.h"

typedef struct volpack volpack;

/* Borrows `scan`, and computes its normals. Pictures are `side` pixels square. */
volpack *volpack_open(const scan *scan, int side);

/* Builds a min-max octree whose leaves are `leaf_side` voxels wide, which must be a power of two.
 * The octree lets VolPack skip transparent regions for any transfer function. 0 removes it. */
void volpack_set_octree(volpack *peer, int leaf_side);

/* Sets the opacity transfer function. With `preclassify`, VolPack run-length encodes the volume
 * now, which gives its fastest frames. Otherwise every frame classifies the voxels that it meets.
 */
void volpack_set_opacity(volpack *peer, const workload *work, bool preclassify);

/* Returns premultiplied RGBA, bottom row first, which lasts until the next call. */
const uint8_t *volpack_render(volpack *peer, const trc_camera *camera);

void volpack_close(volpack *peer);

#endif
