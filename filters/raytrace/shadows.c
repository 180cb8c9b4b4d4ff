#include "raytrace/shadows.h"

#include "raytrace/bvh/build.h"
#include "raytrace/job.h"
#include "raytrace/shading/vertex_shadows.h"
#include "raytrace/traversal/stacks.h"
#include "raytrace/world/state.h"

#include <math.h>
#include <omp.h>

static float size_of(const float position[3])
{
    return fmaxf(fabsf(position[0]), fmaxf(fabsf(position[1]), fabsf(position[2])));
}

static void place_anchors(const trc_world *world, const trc_vertices *vertices,
                          const trc_part_place *place, trc_anchor *anchors)
{
    trc_part part = {.polygons = {.point_count = vertices->count, .positions = vertices->positions},
                     .placement = place->placement};
    trc_world_convert_points(world, &part, 4, anchors[place->first_point].position);
    for (int32_t i = place->first_point; i < place->first_point + place->point_count; i++)
        anchors[i].size = size_of(anchors[i].position);
    const trc_primitive *triangle = world->tables.primitives + place->first[TRC_TRIANGLE];
    for (int32_t i = 0; i < place->count[TRC_TRIANGLE]; i++, triangle++) {
        float size = 0;
        for (int corner = 0; corner < 3; corner++)
            size = fmaxf(size, size_of(triangle->corners[corner].position));
        for (int corner = 0; corner < 3 && size < INFINITY; corner++) {
            trc_anchor *anchor = &anchors[triangle->corners[corner].point];
            anchor->size = anchor->size > size ? anchor->size : size;
        }
    }
}

static void cast(const void *context, const trc_shadow_request *request)
{
    const trc_world *world = context;
    trc_shadow_job job = {
        world->tables, request, (const trc_anchor *)world->anchors.data + world->shaded_point,
        *request->prepared,
        (char *)world->workspaces.data + trc_stacks_size(&world->tables) * omp_get_thread_num()};
    job.tables.has_clarity = false;
    trc_place_light(world, request->light, &job.light);
    TRC_DISPATCH(trc_cast_shadows, world->shadow_simd)(&job, 0);
}

trc_status trc_world_shadows(trc_world *world, int part_number, const trc_vertices *vertices,
                             trc_progress progress, trc_shadow_caster *caster, trc_error *error)
{
    trc_part_place *place = (trc_part_place *)world->places.data + part_number;
    if (part_number < 0 || part_number >= world->part_count ||
        (size_t)place->point_count != vertices->count)
        return trc_fail(error, TRC_INVALID, "The world was not made from these vertices.");
    trc_simd simd = TRC_SIMD_BASELINE;
    TRC_TRY(trc_simd_choose(&simd, error));
    TRC_TRY(trc_world_build(world, trc_simd_lanes(simd), progress, error));
    TRC_TRY(trc_buffer_reserve(&world->workspaces, omp_get_max_threads(),
                               trc_stacks_size(&world->tables), "the rays", error));
    TRC_TRY(trc_buffer_reserve(&world->anchors, world->point_count, sizeof(trc_anchor),
                               "the shadows", error));
    if (!place->anchored)
        place_anchors(world, vertices, place, world->anchors.data);
    place->anchored = true;
    world->shadow_simd = simd;
    world->shaded_point = place->first_point;
    *caster = (trc_shadow_caster){cast, world};
    return TRC_OK;
}
