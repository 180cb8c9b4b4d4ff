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
    created->voxel_edition = 1;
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
    /* In grid coordinates, and with the padding where it reaches an edge. */
    changed = trc_box_grow(trc_box_shift(changed, (int[]){1, 1, 1}, 1), 2);
    if (!trc_voxels_fill(&renderer->voxels, volume, changed))
        return false;
    trc_bricks_measure(&renderer->bricks, &renderer->voxels, changed);
    renderer->classified = false;
    renderer->voxel_edition++;
    renderer->changes.grid = trc_box_unite(renderer->changes.grid, changed);
    return true;
}

void trc_shearwarp_destroy(trc_shearwarp *renderer)
{
    if (!renderer)
        return;
    trc_voxels_free(&renderer->voxels);
    trc_bricks_free(&renderer->bricks);
    trc_transfer_free(&renderer->transfer);
    trc_lighting_free(&renderer->lighting);
    trc_buffer_free(&renderer->colors);
    trc_buffer_free(&renderer->extents);
    trc_buffer_free(&renderer->shield);
    trc_buffer_free(&renderer->parcels);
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
    bool rebuilt = false, known = renderer->classified;
    renderer->classified = false;
    TRC_TRY(check_view(view, error));
    TRC_TRY(trc_transfer_update(&renderer->transfer, &renderer->voxels, view, &rebuilt, error));
    if (rebuilt || !known) {
        renderer->own_occupied = trc_bricks_classify(&renderer->bricks, &renderer->transfer);
        renderer->map_edition++;
    }
    trc_box own = renderer->own_occupied;
    bool any = !trc_box_is_empty(own) && renderer->voxels.size[0];
    double ends[2][3];
    for (int axis = 0; axis < 3; axis++) {
        double first = renderer->voxels.first[axis];
        ends[0][axis] = any ? -(first + own.low[axis] * TRC_BRICK) : -INFINITY;
        ends[1][axis] = any ? first + own.high[axis] * TRC_BRICK : -INFINITY;
    }
    TRC_TRY(trc_ranks_reduce(renderer->geometry.ranks, TRC_GREATEST, ends, 6, error));
    renderer->occupied =
        (trc_cuboid){{-ends[0][0], -ends[0][1], -ends[0][2]}, {ends[1][0], ends[1][1], ends[1][2]}};
    renderer->classified = true;
    return TRC_OK;
}

trc_shearwarp_traffic trc_shearwarp_last_traffic(const trc_shearwarp *renderer)
{
    return renderer->traffic;
}
