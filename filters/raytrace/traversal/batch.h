/* BVH traversal on the CPU, for a batch of rays at a time. */
#ifndef TRC_RAYTRACE_TRAVERSAL_BATCH_H
#define TRC_RAYTRACE_TRAVERSAL_BATCH_H

#include "base/simd/dispatch.h"
#include "raytrace/traversal/intersect.h"
#include "raytrace/traversal/stacks.h"

enum { TRC_BATCH_PACKETS = TRC_RAY_BATCH / TRC_LANES };

/* The rays to trace and their results. A packet is one vector of TRC_LANES rays. */
typedef struct trc_ray_batch {
    trc_rays rays[TRC_BATCH_PACKETS];
    trc_floats t_max[TRC_BATCH_PACKETS]; /* hits at or beyond this distance are ignored */
    trc_ints primitives[TRC_BATCH_PACKETS];
    trc_floats transmittance[TRC_BATCH_PACKETS];
    uint32_t wanted[TRC_BATCH_PACKETS]; /* a bit for each lane that holds a ray */
    int count;                          /* of packets */
    int beam_backoff; /* how many more traversals skip the beam pass; start it at 0 */
} trc_ray_batch;

/* Finds each wanted ray's closest hit. It sets `primitives` to the hit's index, or -1 for a miss,
 * and shortens `t_max` to the hit's distance. `stacks` needs trc_traversal_stacks_size() bytes. */
void TRC_KERNEL(trc_find_closest_hits)(const trc_world_tables *tables, trc_ray_batch *batch,
                                       int32_t *stacks);

/* Traces shadow rays. It sets `transmittance` to the fraction of light that gets through up to
 * `t_max`, or to 0 for a lane that is not wanted. */
void TRC_KERNEL(trc_find_transmittance)(const trc_world_tables *tables, trc_ray_batch *batch,
                                        int32_t *stacks);

#endif
