/* Ray-traced shadows for trc_light_vertices(): the world's surfaces shadow its own vertices. */
#ifndef TRC_RAYTRACE_SHADOWS_H
#define TRC_RAYTRACE_SHADOWS_H

#include "lighting/vertices.h"
#include "raytrace/world.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Sets `caster` to trace shadow rays through `world`; put it in a trc_illumination's `shadows`.
 * `vertices` must be the points of part `part_number`, and that part must have no exact shapes.
 * Every surface is opaque, so the world needs no materials. This builds the BVH if necessary.
 * `caster` is valid until the world's next use. */
trc_status trc_world_shadows(trc_world *world, int part_number, const trc_vertices *vertices,
                             trc_progress progress, trc_shadow_caster *caster, trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
