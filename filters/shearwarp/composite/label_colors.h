/* Looks up the colour and the density that labels give to samples. Labels are never interpolated,
 * since that would make a false label between two others. Their colours are. */
#ifndef TRC_SHEARWARP_COMPOSITE_LABEL_COLORS_H
#define TRC_SHEARWARP_COMPOSITE_LABEL_COLORS_H

#include "shearwarp/composite/grid_lookup.h"

/* A surface turns opaque in its blurred edge, so its label is taken this many voxels deeper. */
#define TRC_LABEL_DEPTH 0.75F

/* The labels at the eight corners around a packet's samples, and the weight of each. */
typedef struct label_corners {
    trc_ints labels[8];
    trc_floats weights[8];
    uint32_t pending[8]; /* the lanes whose label at each corner has not yet been taken */
} label_corners;

/* `size` is that of a label in bytes, which is 1 or 2. */
TRC_INLINE void load_corners(const void *labels, int size, const trc_grid_mapping *grid,
                             grid_corner corner, label_corners *corners)
{
    const int32_t mask = (1 << 8 * size) - 1;
    for (ptrdiff_t row = 0; row < 4; row++) {
        const trc_ints pair = load_four_bytes(
            (const uint8_t *)labels + size * (row % 2 * grid->steps[0] + row / 2 * grid->steps[1]),
            corner.index * size);
        const trc_floats weight = (row % 2 ? corner.fraction.y : 1 - corner.fraction.y) *
                                  (row / 2 ? corner.fraction.z : 1 - corner.fraction.z);
        corners->labels[2 * row] = pair & mask;
        corners->labels[2 * row + 1] = pair >> 8 * size & mask;
        corners->weights[2 * row + 1] = weight * corner.fraction.x;
        corners->weights[2 * row] = weight - corners->weights[2 * row + 1];
        corners->pending[2 * row] = corners->pending[2 * row + 1] = (1U << TRC_LANES) - 1;
    }
}

/* Returns a label that corner `first` still has, and gives its share of each sample. A packet meets
 * few different labels, so taking them one by one saves gathering their colours. */
TRC_INLINE int32_t take_label(label_corners *corners, int first, trc_floats *share)
{
    const int32_t label = first_lane_of(corners->labels[first], corners->pending[first]);
    *share = trc_broadcast(0);
    for (int i = 0; i < 8; i++) {
        trc_mask same = trc_equal_ints(corners->labels[i], trc_broadcast_int(label));
        *share += trc_select_or_zero(same, corners->weights[i]);
        corners->pending[i] &= ~trc_movemask(same);
    }
    return label;
}

/* Finds the tint of samples at `position`, in face coordinates. `normal` is in the world and on the
 * eye's side. */
TRC_INLINE tint find_tint(const trc_label_lookup *lookup, trc_vectors position, trc_vectors normal)
{
    const trc_grid_mapping *grid = &lookup->grid;
    const grid_corner corner = find_corner(
        grid, trc_vectors_add_scaled(point_in_grid(grid, position), normal_in_grid(grid, normal),
                                     trc_broadcast(-TRC_LABEL_DEPTH)));
    label_corners corners;
    load_corners(lookup->bytes, 1, grid, corner, &corners);
    trc_vectors color = {0};
    trc_floats covered = {0}, density = {0}, share;
    for (int first = 0; first < 8; first++)
        while (corners.pending[first]) {
            const trc_label_style *style = &lookup->styles[take_label(&corners, first, &share)];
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
