/* The shear-warp renderer. Data passes through these stages, each of which has a folder:
 *
 *  1. classify/    copies the voxels, pre-integrates the transfer functions and finds empty space.
 *     shadows/     finds the light that reaches each part, if the view has shadows or occlusion.
 *  2. factorize/   splits the viewing transform into a shear and a 2D warp.
 *  3. composite/   blends the sheared slices, front to back, into an intermediate image.
 *  4. distribute/  merges the ranks' intermediate images, if there are several ranks.
 *  5. warp/        resamples the intermediate image into the picture.
 *
 * This file creates a renderer and runs stage 1, whose results are kept from picture to picture.
 * render.c runs stages 2 to 5 for each picture. */
#include "shearwarp/distribute/partition_planes.h"
#include "shearwarp/renderer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

trc_shearwarp_view trc_shearwarp_view_default(void)
{
    return (trc_shearwarp_view){.world_to_clip = trc_matrix_identity(),
                                .placement = trc_matrix_identity(),
                                .opacity_unit_distance = 1,
                                .compress = true,
                                .material = trc_grey_material(0.1, 0.7, 0.2, 10)};
}

trc_status trc_shearwarp_create(const trc_volume *volume, trc_shearwarp **renderer,
                                trc_error *error)
{
    trc_sharing sharing = trc_sharing_make(volume, NULL, volume->ranks ? volume->ranks->count : 1);
    return trc_shearwarp_create_shared(volume, &sharing, renderer, error);
}

trc_status trc_shearwarp_create_shared(const trc_volume *volume, const trc_sharing *sharing,
                                       trc_shearwarp **renderer, trc_error *error)
{
    *renderer = NULL;
    TRC_TRY(trc_volume_check(volume, error));
    trc_shearwarp *created = calloc(1, sizeof *created);
    if (!created)
        return trc_fail(error, TRC_NO_MEMORY, "Not enough memory for a renderer.");
    created->geometry = *volume;
    created->geometry.voxels = created->geometry.flags = NULL;
    created->sharing = *sharing;
    created->voxel_version = 1;
    trc_box needed = volume->ranks ? trc_needed_voxels(volume, sharing, volume->ranks->rank)
                                   : trc_box_of_size(volume->size);
    trc_status status = trc_voxels_create(&created->voxels, volume, needed, error);
    if (status == TRC_OK)
        status = trc_bricks_create(&created->bricks, &created->voxels, error);
    if (status == TRC_OK)
        *renderer = created;
    else
        trc_shearwarp_destroy(created);
    return status;
}

static trc_status check_grid(const trc_shearwarp *renderer, const trc_volume *other,
                             trc_error *error)
{
    TRC_TRY(trc_volume_check(other, error));
    if (memcmp(other->size, renderer->geometry.size, sizeof other->size) != 0 ||
        other->ranks != renderer->geometry.ranks)
        return trc_fail(error, TRC_INVALID,
                        "The labels or the overlay are not on the volume's grid.");
    return TRC_OK;
}

trc_status trc_shearwarp_set_labels(trc_shearwarp *renderer, const trc_volume *labels,
                                    trc_box changed, trc_error *error)
{
    if (!labels != !renderer->labels.bytes.data)
        renderer->light_volume.is_current = false;
    if (!labels) {
        trc_buffer_free(&renderer->labels.bytes);
        return TRC_OK;
    }
    TRC_TRY(check_grid(renderer, labels, error));
    trc_box *stale = &renderer->light_volume.stale;
    *stale = trc_box_unite(*stale, trc_box_shift(changed, (int[]){1, 1, 1}, 1));
    trc_box own = trc_box_shift(trc_box_of_size(renderer->voxels.size), renderer->voxels.first, 1);
    return trc_labels_copy(&renderer->labels, labels, own, changed, error);
}

trc_status trc_shearwarp_set_overlay(trc_shearwarp *renderer, const trc_shearwarp_overlay *overlay,
                                     trc_box changed, trc_error *error)
{
    trc_overlay_field *field = &renderer->overlay;
    trc_box redone = field->levels.data ? trc_box_of_size(renderer->geometry.size) : (trc_box){0};
    trc_status status = TRC_OK;
    if (overlay)
        status = check_grid(renderer, &overlay->volume, error);
    if (overlay && status == TRC_OK)
        status =
            trc_overlay_field_update(field, overlay, &renderer->voxels, changed, &redone, error);
    if (!overlay || status != TRC_OK)
        trc_overlay_field_free(field);
    renderer->light_volume.is_current &= status == TRC_OK;
    if (status != TRC_OK || !trc_box_is_empty(redone)) {
        trc_box *stale = &renderer->light_volume.stale;
        *stale = trc_box_unite(*stale, trc_box_grow(redone, 2));
        renderer->classified = false;
    }
    return status;
}

bool trc_shearwarp_refresh(trc_shearwarp *renderer, const trc_volume *volume, trc_box changed)
{
    const trc_volume *old = &renderer->geometry;
    bool alike = !volume->ranks && !old->ranks && !volume->flags && !old->hiding_flags &&
                 volume->component == old->component && volume->cell_data == old->cell_data &&
                 trc_volume_check(volume, NULL) == TRC_OK;
    for (int i = 0; i < 12; i++)
        alike &= volume->size[i / 4] == old->size[i / 4] &&
                 volume->index_to_world.m[i / 4][i % 4] == old->index_to_world.m[i / 4][i % 4];
    if (!alike || trc_box_is_empty(changed))
        return alike;
    /* Convert to grid coordinates, and grow the box so that it takes in the padding at an edge. */
    changed = trc_box_grow(trc_box_shift(changed, (int[]){1, 1, 1}, 1), 2);
    if (!trc_voxels_fill(&renderer->voxels, volume, changed)) {
        if (!trc_voxels_reencode(&renderer->voxels, volume, &changed))
            return false;
        renderer->preintegration.current = false;
    }
    trc_bricks_measure(&renderer->bricks, &renderer->voxels, changed);
    renderer->classified = false;
    renderer->voxel_version++;
    renderer->light_volume.stale = trc_box_unite(renderer->light_volume.stale, changed);
    renderer->changes.grid = trc_box_unite(renderer->changes.grid, changed);
    return true;
}

void trc_shearwarp_destroy(trc_shearwarp *renderer)
{
    if (!renderer)
        return;
    trc_voxels_free(&renderer->voxels);
    trc_buffer_free(&renderer->labels.bytes);
    trc_overlay_field_free(&renderer->overlay);
    trc_bricks_free(&renderer->bricks);
    trc_preintegration_free(&renderer->preintegration);
    trc_lighting_free(&renderer->lighting);
    trc_light_volume_free(&renderer->light_volume);
    trc_buffer_free(&renderer->colors);
    trc_buffer_free(&renderer->depth_ranges);
    trc_buffer_free(&renderer->ghost_opacity);
    trc_buffer_free(&renderer->packed_rows);
    free(renderer);
}

static trc_status check_view(const trc_shearwarp_view *view, trc_error *error)
{
    if (!(view->opacity_unit_distance > 0 && isfinite(view->opacity_unit_distance)))
        return trc_fail(error, TRC_INVALID,
                        "The opacity unit distance is %g. Give a positive length.",
                        view->opacity_unit_distance);
    if ((unsigned)view->blend > TRC_BLEND_AVERAGE)
        return trc_fail(
            error, TRC_INVALID,
            "Shear-Warp has no blend mode %d. Choose Composite, Maximum, Minimum or Average.",
            (int)view->blend);
    if ((unsigned)view->quality > TRC_QUALITY_INTERACTIVE)
        return trc_fail(error, TRC_INVALID, "There is no quality %d. Choose Still or Interactive.",
                        (int)view->quality);
    TRC_TRY(trc_check_occlusion(view->ambient_occlusion, view->occlusion_distance, error));
    for (int i = 0; view->cropping && i < 6; i++)
        if (isnan(view->crop[i]))
            return trc_fail(error, TRC_INVALID,
                            "The cropping box has a side that is not a number.");
    for (int channel = 0; channel < 4; channel++)
        if (!(view->background[channel] >= 0 && view->background[channel] <= 1))
            return trc_fail(error, TRC_INVALID,
                            "The background has the amount %g. Give from 0 to 1.",
                            view->background[channel]);
    return TRC_OK;
}

trc_status trc_shearwarp_classify(trc_shearwarp *renderer, const trc_shearwarp_view *view,
                                  trc_error *error)
{
    bool rebuilt = false, densities_changed = false, was_classified = renderer->classified;
    renderer->classified = false;
    TRC_TRY(check_view(view, error));
    TRC_TRY(trc_labels_style(&renderer->labels, view, &densities_changed, error));
    renderer->light_volume.is_current &= !densities_changed;
    TRC_TRY(trc_preintegration_update(&renderer->preintegration, &renderer->voxels, view, &rebuilt,
                                      error));
    renderer->light_volume.is_current &= !rebuilt;
    const trc_overlay_field *overlay = trc_drawn_overlay(renderer, view);
    if (rebuilt || !was_classified) {
        renderer->own_occupied = trc_bricks_classify(&renderer->bricks, &renderer->preintegration,
                                                     overlay ? overlay->brick_kinds.data : NULL);
        renderer->classification_version++;
    }
    trc_box own = renderer->own_occupied;
    bool any = !trc_box_is_empty(own) && renderer->voxels.size[0];
    /* The lower bounds are negated, so that one maximum over the ranks finds the whole box. */
    double bounds[2][3];
    for (int axis = 0; axis < 3; axis++) {
        double first = renderer->voxels.first[axis];
        bounds[0][axis] = any ? -(first + own.low[axis] * TRC_MINMAX_BRICK) : -INFINITY;
        bounds[1][axis] = any ? first + own.high[axis] * TRC_MINMAX_BRICK : -INFINITY;
    }
    TRC_TRY(trc_ranks_reduce(renderer->geometry.ranks, TRC_GREATEST, bounds, 6, error));
    renderer->occupied = (trc_cuboid){{-bounds[0][0], -bounds[0][1], -bounds[0][2]},
                                      {bounds[1][0], bounds[1][1], bounds[1][2]}};
    const trc_classified_volume classified = {
        &renderer->geometry,
        &renderer->voxels,
        &renderer->bricks,
        &renderer->preintegration,
        view->label_opacity.count && renderer->labels.bytes.data ? &renderer->labels : NULL,
        overlay && overlay->is_labels ? overlay : NULL,
        renderer->occupied};
    if (trc_needs_light_volume(view))
        TRC_TRY(trc_light_volume_update(&renderer->light_volume, &classified, view, error));
    else
        trc_light_volume_free(&renderer->light_volume);
    renderer->classified = true;
    return TRC_OK;
}

trc_shearwarp_traffic trc_shearwarp_last_traffic(const trc_shearwarp *renderer)
{
    return renderer->traffic;
}
