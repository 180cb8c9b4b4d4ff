/* Looks up the colour and the density that labels give to samples. Labels are never interpolated,
 * since that would make a false label between two others. Their colours are. */
#ifndef TRC_SHEARWARP_COMPOSITE_LABEL_COLORS_H
#define TRC_SHEARWARP_COMPOSITE_LABEL_COLORS_H

#include "shearwarp/composite/grid_lookup.h"

/* A surface turns opaque in its blurred edge, so its label is taken this many voxels deeper. */
#define TRC_LABEL_DEPTH 0.75F

/* Finds the tint of samples at `position`, in face coordinates. `normal` is in the world and on the
 * eye's side. */
TRC_INLINE tint find_tint(const trc_label_lookup *lookup, trc_vectors position, trc_vectors normal)
{
    const trc_grid_mapping *grid = &lookup->grid;
    const grid_corner corner = find_corner(
        grid, trc_vectors_add_scaled(point_in_grid(grid, position), normal_in_grid(grid, normal),
                                     trc_broadcast(-TRC_LABEL_DEPTH)));
    trc_ints labels[8];
    trc_floats weights[8];
    uint32_t pending[8]; /* the lanes whose label at each corner has not yet been counted */
    for (ptrdiff_t row = 0; row < 4; row++) {
        const trc_ints pair = load_byte_pairs(
            lookup->bytes + row % 2 * grid->steps[0] + row / 2 * grid->steps[1], corner.index);
        const trc_floats weight = (row % 2 ? corner.fraction.y : 1 - corner.fraction.y) *
                                  (row / 2 ? corner.fraction.z : 1 - corner.fraction.z);
        labels[2 * row] = pair & UINT8_MAX;
        labels[2 * row + 1] = pair >> 8 & UINT8_MAX;
        weights[2 * row + 1] = weight * corner.fraction.x;
        weights[2 * row] = weight - weights[2 * row + 1];
        pending[2 * row] = pending[2 * row + 1] = (1U << TRC_LANES) - 1;
    }
    /* A packet meets few different labels, so taking them one by one saves gathering colours. */
    trc_vectors color = {0};
    trc_floats covered = {0}, density = {0};
    for (int first = 0; first < 8; first++)
        while (pending[first]) {
            const int32_t label = first_lane_of(labels[first], pending[first]);
            trc_floats share = {0};
            for (int i = 0; i < 8; i++) {
                trc_mask same = trc_equal_ints(labels[i], trc_broadcast_int(label));
                share += trc_select_or_zero(same, weights[i]);
                pending[i] &= ~trc_movemask(same);
            }
            const trc_label_style *style = &lookup->styles[label];
            share *= style->density;
            color = trc_vectors_add_scaled(color, trc_vectors_broadcast(style->color), share);
            covered += style->has_color * share;
            density += share;
        }
    /* Labels with no colour, such as air, fade the others only where those nearly vanish. */
    const trc_floats scale = 1 / trc_max(covered, density / 32 + 1e-20F);
    return (tint){trc_vectors_scale(color, scale), trc_max(1 - covered * scale, trc_broadcast(0)),
                  density};
}

#endif
