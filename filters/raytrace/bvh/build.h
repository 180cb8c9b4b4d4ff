/* Build. */
#ifndef TRC_RAYTRACE_BVH_BUILD_H
#define TRC_RAYTRACE_BVH_BUILD_H

#include "raytrace/world.h"

/* Builds the hierarchy with `width` children to a node, 4, 8 or 16, unless the world has it. */
trc_status trc_build_bvh(trc_world *world, int width, trc_progress progress, trc_error *error);

#endif
