/* The shadows that a world casts on its own points, for trc_light_vertices(). */
#ifndef TRC_RAYTRACE_SHADOWS_H
#define TRC_RAYTRACE_SHADOWS_H

#include "lighting/vertices.h"
#include "raytrace/world.h"

#ifdef __cplusplus
extern "C" {
#endif

/* For the vertices of `part`, which the world was made from as number `part_number`, with no exact
 * shapes. The world needs no coats. `caster` lasts until the world's next use. */
trc_status trc_world_shadows(trc_world *world, const trc_part *part, int part_number,
                             trc_progress progress, trc_shadow_caster *caster, trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
