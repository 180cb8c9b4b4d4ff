/* Looks up the light that reaches samples, in the light volume. */
#ifndef TRC_SHEARWARP_COMPOSITE_VISIBILITY_H
#define TRC_SHEARWARP_COMPOSITE_VISIBILITY_H

#include "shearwarp/composite/tile.h"

/* An interpolated trc_light_cell. Each word has two of its bytes, widened to 16 bits: bytes 0 and
 * 2, then 1 and 3, 4 and 6, and 5 and 7. */
typedef struct visibility {
    trc_uints words[4];
} visibility;

/* Returns the fraction of the light that passes, for the cell's byte at `offset`. */
TRC_INLINE trc_floats visible_fraction(const visibility *seen, size_t offset)
{
    trc_uints word = seen->words[offset / 4 * 2 + offset % 2];
    return trc_to_floats((trc_ints)(word >> 8 * (offset & 2) & UINT16_MAX)) * (1.0F / (255 * 256));
}

/* Returns the point, in cells, whose light a sample takes. `position` is in face coordinates, and
 * `normal` is in the world and on the eye's side. */
TRC_INLINE trc_vectors lit_point(const trc_light_lookup *lookup, trc_vectors position,
                                 trc_vectors normal)
{
    trc_vectors off = trc_vectors_transform(lookup->normal_to_cells, normal);
    trc_vectors at = trc_vectors_add(trc_vectors_broadcast(lookup->origin),
                                     trc_vectors_transform(lookup->to_cells, position));
    at = trc_vectors_add_scaled(at, off,
                                TRC_LIGHT_OFFSET * trc_rough_rsqrt(trc_vectors_dot(off, off)));
    trc_vectors inside = {trc_clamp(at.x, lookup->low[0], lookup->high[0]),
                          trc_clamp(at.y, lookup->low[1], lookup->high[1]),
                          trc_clamp(at.z, lookup->low[2], lookup->high[2])};
    return inside;
}

/* Interpolates the cells around `at`. The weights are 256ths that add up to one, so that each
 * multiplication serves two bytes and no sum overflows. */
TRC_INLINE visibility look_up_light(const trc_light_lookup *lookup, trc_vectors at)
{
    const trc_ints x = trc_to_ints(at.x), y = trc_to_ints(at.y), z = trc_to_ints(at.z);
    const trc_floats right = at.x - trc_to_floats(x), back = at.y - trc_to_floats(y),
                     up = at.z - trc_to_floats(z);
    const trc_floats upper = trc_round(up * 256), lower = 256 - upper;
    const trc_floats lower_back = trc_round(lower * back), upper_back = trc_round(upper * back);
    const trc_floats row_weights[4] = {lower - lower_back, lower_back, upper - upper_back,
                                       upper_back};
    const trc_ints first = x + y * lookup->steps[0] + z * lookup->steps[1];
    visibility seen = {0};
    for (int row = 0; row < 4; row++) {
        trc_ints words[4], second = trc_to_ints(row_weights[row] * right + 0.5F);
        const trc_uints weights[2] = {(trc_uints)(trc_to_ints(row_weights[row]) - second),
                                      (trc_uints)second};
        load_cell_pairs(lookup->cells + row % 2 * lookup->steps[0] + row / 2 * lookup->steps[1],
                        first, words);
        for (int i = 0; i < 4; i++)
            for (int odd = 0; odd < 2; odd++)
                seen.words[i % 2 * 2 + odd] +=
                    ((trc_uints)words[i] >> 8 * odd & 0x00ff00ff) * weights[i / 2];
    }
    return seen;
}

#endif
