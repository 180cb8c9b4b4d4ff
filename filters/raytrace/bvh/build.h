/* Builds a world's bounding volume hierarchy (BVH). world/tables.h describes its nodes. */
#ifndef TRC_RAYTRACE_BVH_BUILD_H
#define TRC_RAYTRACE_BVH_BUILD_H

#include "raytrace/world.h"

/* Builds the BVH with `width` children to a node, which is 4, 8 or 16. It does nothing if the world
 * already has a BVH of that width. */
trc_status trc_build_bvh(trc_world *world, int width, trc_progress progress, trc_error *error);

#endif
