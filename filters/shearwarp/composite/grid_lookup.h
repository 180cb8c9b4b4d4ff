/* Finds where samples lie in the light volume or in the labels. */
#ifndef TRC_SHEARWARP_COMPOSITE_GRID_LOOKUP_H
#define TRC_SHEARWARP_COMPOSITE_GRID_LOOKUP_H

#include "shearwarp/composite/tile.h"

TRC_INLINE trc_vectors roughly_unit(trc_vectors a)
{
    return trc_vectors_scale(a, trc_rough_rsqrt(trc_vectors_dot(a, a) + 1e-20F));
}

TRC_INLINE trc_vectors point_in_grid(const trc_grid_mapping *grid, trc_vectors in_face)
{
    return trc_vectors_add(trc_vectors_broadcast(grid->origin),
                           trc_vectors_transform(grid->from_face, in_face));
}

TRC_INLINE trc_vectors normal_in_grid(const trc_grid_mapping *grid, trc_vectors in_world)
{
    return roughly_unit(trc_vectors_transform(grid->normal_from_world, in_world));
}

/* The first of the eight entries around a point, and how far the point is past it. */
typedef struct grid_corner {
    trc_ints index;
    trc_vectors fraction;
} grid_corner;

TRC_INLINE grid_corner find_corner(const trc_grid_mapping *grid, trc_vectors at)
{
    at = (trc_vectors){trc_clamp(at.x, grid->low[0], grid->high[0]),
                       trc_clamp(at.y, grid->low[1], grid->high[1]),
                       trc_clamp(at.z, grid->low[2], grid->high[2])};
    const trc_ints x = trc_to_ints(at.x), y = trc_to_ints(at.y), z = trc_to_ints(at.z);
    return (grid_corner){
        x + y * grid->steps[0] + z * grid->steps[1],
        {at.x - trc_to_floats(x), at.y - trc_to_floats(y), at.z - trc_to_floats(z)}};
}

#endif
