/* The shadows that a world casts on its own points, for trc_light_vertices(). */
#ifndef TRC_RAYTRACE_SHADOWS_H
#define TRC_RAYTRACE_SHADOWS_H

#include "lighting/vertices.h"
#include "raytrace/world.h"

#ifdef __cplusplus
extern "C" {
#endif

/* `vertices` are the points of the world's part `part_number`, which has no exact shapes. The world
 * needs no coats. `caster` lasts until the world's next use. */
trc_status trc_world_shadows(trc_world *world, int part_number, const trc_vertices *vertices,
                             trc_progress progress, trc_shadow_caster *caster, trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
