/* Finds what a batch of rays meets, on the CPU. */
#ifndef TRC_RAYTRACE_TRAVERSAL_BATCH_H
#define TRC_RAYTRACE_TRAVERSAL_BATCH_H

#include "base/simd/dispatch.h"
#include "raytrace/traversal/intersect.h"
#include "raytrace/traversal/stacks.h"

enum { TRC_BATCH_PACKETS = TRC_RAY_BATCH / TRC_LANES };

/* A packet is a vector of rays. */
typedef struct trc_ray_batch {
    trc_rays rays[TRC_BATCH_PACKETS];
    trc_floats t_max[TRC_BATCH_PACKETS]; /* only what is nearer counts */
    trc_ints primitives[TRC_BATCH_PACKETS];
    trc_floats transmittance[TRC_BATCH_PACKETS];
    uint32_t wanted[TRC_BATCH_PACKETS]; /* bits of lanes */
    int count;
    int beam_backoff; /* how many more walks try no beams; starts at 0 */
} trc_ray_batch;

/* Sets each wanted ray's primitive, or -1, and cuts its reach down to that. `stacks` has room for
 * trc_traversal_stacks_size(). */
void TRC_KERNEL(trc_find_closest_hits)(const trc_world_tables *tables, trc_ray_batch *batch,
                                       int32_t *stacks);

/* Sets each ray's clarity: the share of light that gets through, or 0 if it is not wanted. */
void TRC_KERNEL(trc_find_transmittance)(const trc_world_tables *tables, trc_ray_batch *batch,
                                        int32_t *stacks);

#endif
