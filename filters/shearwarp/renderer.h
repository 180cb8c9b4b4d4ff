/* What a renderer keeps from one picture to the next. */
#ifndef TRC_SHEARWARP_RENDERER_H
#define TRC_SHEARWARP_RENDERER_H

#include "shearwarp/frame.h"

struct trc_shearwarp {
    /* The volume's description, without its voxels. */
    trc_volume geometry;
    trc_sharing sharing;
    trc_voxels voxels;
    trc_labels labels;
    trc_overlay_field overlay;
    trc_bricks bricks;
    trc_preintegration preintegration;
    /* These count changes, so that a GPU knows which of its copies are out of date. */
    uint64_t voxel_version, classification_version;
    trc_voxel_changes changes; /* since the last picture */
    bool classified;
    trc_box own_occupied; /* the box around this rank's visible bricks, in bricks */
    /* The box around the visible bricks of all ranks, in the whole volume's grid coordinates. */
    trc_cuboid occupied;

    trc_lighting lighting;
    trc_light_volume light_volume;
    /* Working memory, which is kept only to save allocating it again. */
    trc_buffer colors, depth_ranges, ghost_opacity, packed_rows;
    trc_shearwarp_traffic traffic;
};

/* Returns the overlay, or NULL if there is none or `view` is an intensity projection. */
static inline const trc_overlay_field *trc_drawn_overlay(const trc_shearwarp *renderer,
                                                         const trc_shearwarp_view *view)
{
    return renderer->overlay.levels.data && view->blend == TRC_BLEND_COMPOSITE ? &renderer->overlay
                                                                               : NULL;
}

#endif
