#include "shearwarp/frame.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct trc_shearwarp {
    trc_volume geometry;
    trc_voxels voxels;
    trc_bricks bricks;
    bool classified;
    trc_transfer transfer;
    trc_lighting lighting;
    trc_buffer colors, extents;
};

trc_shearwarp_view trc_shearwarp_view_default(void)
{
    return (trc_shearwarp_view){.world_to_clip = trc_matrix_identity(),
                                .placement = trc_matrix_identity(),
                                .opacity_unit_distance = 1,
                                .material = trc_grey_material(0.1, 0.7, 0.2, 10)};
}

trc_status trc_shearwarp_create(const trc_volume *volume, trc_shearwarp **renderer,
                                trc_error *error)
{
    *renderer = NULL;
    TRC_TRY(trc_volume_check(volume, error));
    trc_shearwarp *created = calloc(1, sizeof *created);
    if (!created)
        return trc_fail(error, TRC_NO_MEMORY, "Not enough memory for a renderer.");
    created->geometry = *volume;
    created->geometry.voxels = created->geometry.flags = NULL;
    trc_status status = trc_voxels_create(&created->voxels, volume, error);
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
    bool alike = !volume->flags && !old->hiding_flags && volume->component == old->component &&
                 volume->cell_data == old->cell_data && trc_volume_check(volume, NULL) == TRC_OK;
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

static trc_status prepare(trc_shearwarp *renderer, const trc_shearwarp_view *view, trc_error *error)
{
    bool rebuilt = false;
    TRC_TRY(trc_transfer_update(&renderer->transfer, &renderer->voxels, view, &rebuilt, error));
    if (rebuilt || !renderer->classified)
        trc_bricks_classify(&renderer->bricks, &renderer->transfer);
    renderer->classified = true;
    if (!view->shade)
        return TRC_OK;
    trc_matrix index_to_world =
        trc_matrix_multiply(&view->placement, &renderer->geometry.index_to_world);
    double first_voxel[3];
    trc_matrix_apply(&index_to_world, (double[3]){0}, first_voxel);
    return trc_lighting_prepare(&renderer->lighting, view->lights, view->light_count,
                                &view->material, (double[]){1, 1, 1}, first_voxel, error);
}

/* One of `parts` equal shares of the caller's progress. */
typedef struct progress_share {
    trc_progress whole;
    int part, parts;
} progress_share;

static bool report_share(void *context, double fraction)
{
    const progress_share *share = context;
    return !share->whole.report ||
           share->whole.report(share->whole.context, (share->part + fraction) / share->parts);
}

static trc_status draw_face(trc_shearwarp *renderer, const trc_shearwarp_view *view,
                            const trc_face *face, trc_simd simd, progress_share share,
                            trc_image *image, trc_error *error)
{
    const char *purpose = "the intermediate image";
    size_t rays = (size_t)face->size[0] * face->size[1];
    TRC_TRY(trc_buffer_reserve(&renderer->colors, rays, sizeof(uint64_t), purpose, error));
    if (view->depth)
        TRC_TRY(trc_buffer_reserve(&renderer->extents, 2 * rays, sizeof(uint64_t), purpose, error));
    trc_frame frame = {.view = view,
                       .voxels = &renderer->voxels,
                       .bricks = &renderer->bricks,
                       .transfer = &renderer->transfer,
                       .lighting = &renderer->lighting,
                       .face = face,
                       .image = image,
                       .colors = renderer->colors.data,
                       .extents = renderer->extents.data,
                       .cuts = view->depth ? (uint64_t *)renderer->extents.data + rays : NULL};
    TRC_TRY(trc_for_each((int)(rays / TRC_TILE_WIDTH / TRC_TILE_HEIGHT),
                         TRC_DISPATCH(trc_composite_tile, simd), &frame,
                         (trc_progress){report_share, &share}, error));
    return trc_for_each((image->height + TRC_WARP_BAND - 1) / TRC_WARP_BAND,
                        TRC_DISPATCH(trc_warp_band, simd), &frame, (trc_progress){0}, error);
}

static bool hides_anything(const float *depth, size_t count)
{
    int hidden = 0;
    for (size_t i = 0; i < count; i++)
        hidden |= depth[i] < 1;
    return hidden;
}

trc_status trc_shearwarp_render(trc_shearwarp *renderer, const trc_shearwarp_view *view,
                                trc_image *image, trc_error *error)
{
    trc_simd simd = TRC_SIMD_BASELINE;
    TRC_TRY(trc_simd_choose(&simd, error));
    TRC_TRY(trc_image_check_size(image->width, image->height, error));
    TRC_TRY(check_view(view, error));
    TRC_TRY(prepare(renderer, view, error));
    trc_shearwarp_view unhidden = *view;
    unhidden.depth = NULL;
    if (view->depth && !hides_anything(view->depth, (size_t)image->width * image->height))
        view = &unhidden;
    trc_scene scene = {&renderer->geometry, &renderer->bricks, view, image->width, image->height};
    trc_face faces[TRC_FACES];
    int count = 0;
    TRC_TRY(trc_factorize(&scene, faces, &count, error));
    trc_image_fill(image, view->background);
    for (int i = 0; i < count; i++)
        TRC_TRY(draw_face(renderer, view, &faces[i], simd,
                          (progress_share){view->progress, i, count}, image, error));
    return TRC_OK;
}
