#include "raytrace/shading/vertex_shadows.h"

#include "raytrace/shading/whitted.h"
#include "raytrace/traversal/batch.h"

_Static_assert((int)TRC_SHADOW_BLOCK <= (int)TRC_RAY_BATCH, "a block is one batch");

void TRC_KERNEL(trc_cast_shadows)(const void *shadow_job, __attribute__((unused)) int item)
{
    const trc_shadow_job *job = shadow_job;
    const trc_shadow_request *request = job->request;
    trc_ray_batch batch;
    batch.beam_backoff = 1; /* a block's vertices are too far apart for beams */
    batch.count = (request->count + TRC_LANES - 1) / TRC_LANES;
    for (ptrdiff_t i = 0; i < batch.count; i++) {
        trc_ints vertex = trc_lane_numbers() + (int32_t)i * TRC_LANES;
        trc_mask wanted = trc_less_ints(vertex, trc_broadcast_int(request->count)) &
                          trc_less(trc_broadcast(0), trc_load(request->shares + i * TRC_LANES));
        trc_record origin =
            trc_read_record(job->shadow_origins + request->first, sizeof(trc_shadow_origin),
                            trc_select_ints(wanted, vertex, trc_broadcast_int(0)), 0);
        trc_vectors normal = {trc_load(request->normals[0] + i * TRC_LANES),
                              trc_load(request->normals[1] + i * TRC_LANES),
                              trc_load(request->normals[2] + i * TRC_LANES)};
        /* The offset is larger than at a hit, because a vertex's normal is only the mean of its
         * faces' normals. */
        batch.rays[i].origin =
            trc_vectors_add_scaled(origin.xyz, normal, 8 * TRC_ROUNDING * origin.w + 1e-6F);
        batch.rays[i].start = trc_broadcast_int(-1);
        batch.t_max[i] = trc_aim_shadow_rays(&job->light, &batch.rays[i]);
        batch.wanted[i] = trc_movemask(wanted);
    }
    TRC_KERNEL(trc_find_transmittance)(&job->tables, &batch, job->stacks);
    for (ptrdiff_t i = 0; i < batch.count; i++)
        trc_store(request->shares + i * TRC_LANES,
                  trc_to_bits(trc_load(request->shares + i * TRC_LANES) * batch.transmittance[i]));
}
