/* Looks up the light that reaches samples, in the light volume. */
#ifndef TRC_SHEARWARP_COMPOSITE_VISIBILITY_H
#define TRC_SHEARWARP_COMPOSITE_VISIBILITY_H

#include "shearwarp/composite/grid_lookup.h"

/* Returns the fraction of the light that passes, for the cell's byte at `offset`. */
TRC_INLINE trc_floats visible_fraction(const mixed_cell *cell, size_t offset)
{
    trc_uints word = cell->words[offset / 4 * 2 + offset % 2];
    return trc_to_floats((trc_ints)(word >> 8 * (offset & 2) & UINT16_MAX)) * (1.0F / (255 * 256));
}

/* Returns the point that is TRC_LIGHT_OFFSET above the surface, on the ray from `at` to the key
 * light. A point along the normal would shift the shadow sideways, so that is taken only as the
 * light comes to graze the surface. */
TRC_INLINE trc_vectors towards_key_light(const trc_light_lookup *lookup, trc_vectors at,
                                         trc_vectors normal)
{
    trc_vectors way = roughly_unit(trc_vectors_add_scaled(
        trc_vectors_broadcast(lookup->key_light), at, trc_broadcast(-lookup->key_light[3])));
    trc_floats cosine = trc_max(trc_vectors_dot(way, normal), trc_broadcast(1e-6F));
    trc_floats along = TRC_LIGHT_OFFSET * trc_min(trc_reciprocal(cosine), 4 * cosine);
    return trc_vectors_add_scaled(trc_vectors_add_scaled(at, way, along), normal,
                                  TRC_LIGHT_OFFSET - along * cosine);
}

/* Interpolates the cells around `at`. The weights are 256ths that add up to one, so that each
 * multiplication serves two bytes and no sum overflows. */
TRC_INLINE mixed_cell look_up_light(const trc_light_lookup *lookup, trc_vectors at)
{
    const grid_corner corner = find_corner(&lookup->grid, at);
    const trc_floats right = corner.fraction.x, back = corner.fraction.y, up = corner.fraction.z;
    const trc_floats upper = trc_round(up * 256), lower = 256 - upper;
    const trc_floats lower_back = trc_round(lower * back), upper_back = trc_round(upper * back);
    const trc_floats row_weights[4] = {lower - lower_back, lower_back, upper - upper_back,
                                       upper_back};
    const int32_t *steps = lookup->grid.steps;
    mixed_cell seen = {0};
    for (int row = 0; row < 4; row++) {
        trc_ints words[4], second = trc_to_ints(row_weights[row] * right + 0.5F);
        const trc_uints weights[2] = {(trc_uints)(trc_to_ints(row_weights[row]) - second),
                                      (trc_uints)second};
        load_cell_pairs(lookup->cells + row % 2 * steps[0] + row / 2 * steps[1], corner.index,
                        words);
        for (int i = 0; i < 4; i++)
            for (int odd = 0; odd < 2; odd++)
                seen.words[i % 2 * 2 + odd] +=
                    ((trc_uints)words[i] >> 8 * odd & 0x00ff00ff) * weights[i / 2];
    }
    return seen;
}

/* Finds the light that reaches samples at `position`, in face coordinates. `normal` is in the world
 * and on the eye's side. */
TRC_INLINE void find_visibility(const trc_light_lookup *lookup, trc_vectors position,
                                trc_vectors normal, visibility *seen)
{
    trc_vectors at = point_in_grid(&lookup->grid, position);
    normal = normal_in_grid(&lookup->grid, normal);
    seen->openness = seen->key = trc_broadcast(1);
    if (lookup->occlusion > 0 || lookup->group_count > 1) {
        seen->others = look_up_light(
            lookup, trc_vectors_add_scaled(at, normal, trc_broadcast(TRC_LIGHT_OFFSET)));
        seen->openness =
            1 - lookup->occlusion +
            lookup->occlusion * visible_fraction(&seen->others, offsetof(trc_light_cell, ambient));
    }
    if (lookup->group_count > 0) {
        mixed_cell cell = look_up_light(lookup, towards_key_light(lookup, at, normal));
        seen->key = visible_fraction(&cell, 0);
    }
}

/* Returns how much of a light's diffuse and specular terms shadows and occlusion leave. */
TRC_INLINE trc_floats share_of_light(const visibility *seen, const trc_prepared_light *light)
{
    return seen->openness *
           (light->shadow_group ? visible_fraction(&seen->others, light->shadow_group) : seen->key);
}

#endif
