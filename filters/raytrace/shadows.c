#include "raytrace/shadows.h"

#include "raytrace/bvh/build.h"
#include "raytrace/job.h"
#include "raytrace/shading/vertex_shadows.h"
#include "raytrace/traversal/stacks.h"
#include "raytrace/world/state.h"

#include <math.h>
#include <omp.h>

static float magnitude_of(const float position[3])
{
    return fmaxf(fabsf(position[0]), fmaxf(fabsf(position[1]), fabsf(position[2])));
}

static void find_shadow_origins(const trc_world *world, const trc_vertices *vertices,
                                const trc_part_layout *layout, trc_shadow_origin *shadow_origins)
{
    trc_part part = {.polygons = {.point_count = vertices->count, .positions = vertices->positions},
                     .placement = layout->placement};
    trc_world_convert_points(world, &part, 4, shadow_origins[layout->first_point].position);
    for (int32_t i = layout->first_point; i < layout->first_point + layout->point_count; i++)
        shadow_origins[i].magnitude = magnitude_of(shadow_origins[i].position);
    const trc_primitive *triangle = world->tables.primitives + layout->first[TRC_TRIANGLE];
    for (int32_t i = 0; i < layout->count[TRC_TRIANGLE]; i++, triangle++) {
        float magnitude = 0;
        for (int corner = 0; corner < 3; corner++)
            magnitude = fmaxf(magnitude, magnitude_of(triangle->corners[corner].position));
        for (int corner = 0; corner < 3 && magnitude < INFINITY; corner++) {
            trc_shadow_origin *origin = &shadow_origins[triangle->corners[corner].point];
            origin->magnitude = origin->magnitude > magnitude ? origin->magnitude : magnitude;
        }
    }
}

/* The callback that trc_light_vertices() calls, on any thread, for a block of vertices and a
 * light. */
static void cast(const void *context, const trc_shadow_request *request)
{
    const trc_world *world = context;
    trc_shadow_job job = {world->tables, request,
                          (const trc_shadow_origin *)world->shadow_origins.data +
                              world->first_shaded_point,
                          *request->prepared,
                          (char *)world->workspaces.data +
                              trc_traversal_stacks_size(&world->tables) * omp_get_thread_num()};
    job.tables.has_transmittance = false;
    trc_transform_light(world, request->light, &job.light);
    TRC_DISPATCH(trc_cast_shadows, world->shadow_simd)(&job, 0);
}

trc_status trc_world_shadows(trc_world *world, int part_number, const trc_vertices *vertices,
                             trc_progress progress, trc_shadow_caster *caster, trc_error *error)
{
    trc_part_layout *layout = (trc_part_layout *)world->layouts.data + part_number;
    if (part_number < 0 || part_number >= world->part_count ||
        (size_t)layout->point_count != vertices->count)
        return trc_fail(error, TRC_INVALID, "The world was not made from these vertices.");
    trc_simd simd = TRC_SIMD_BASELINE;
    TRC_TRY(trc_simd_choose(&simd, error));
    TRC_TRY(trc_build_bvh(world, trc_simd_lanes(simd), progress, error));
    TRC_TRY(trc_buffer_reserve(&world->workspaces, omp_get_max_threads(),
                               trc_traversal_stacks_size(&world->tables), "the rays", error));
    TRC_TRY(trc_buffer_reserve(&world->shadow_origins, world->point_count,
                               sizeof(trc_shadow_origin), "the shadows", error));
    if (!layout->has_shadow_origins)
        find_shadow_origins(world, vertices, layout, world->shadow_origins.data);
    layout->has_shadow_origins = true;
    world->shadow_simd = simd;
    world->first_shaded_point = layout->first_point;
    *caster = (trc_shadow_caster){cast, world};
    return TRC_OK;
}
