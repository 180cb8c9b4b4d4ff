/* Draws one picture: for each face the shear, the blend among ranks, and the warp. */
#include "shearwarp/composite/composite.h"
#include "shearwarp/distribute/partition_planes.h"
#include "shearwarp/distribute/sort_last.h"
#include "shearwarp/factorize/factorize.h"
#include "shearwarp/renderer.h"
#include "shearwarp/warp/warp.h"

typedef struct picture {
    trc_shearwarp *renderer;
    const int *order; /* if the caller blends the ranks' pictures */
    bool blends, warps;
} picture;

static int count_tiles(const trc_face *face)
{
    return face->size[0] / TRC_TILE_WIDTH * (face->size[1] / TRC_TILE_HEIGHT);
}

static trc_status composite(const trc_frame *frame, trc_error *error)
{
    trc_compositor other = frame->view->compositor;
    if (other.composite && frame->face->rays.count) {
        trc_status status = other.composite(other.context, frame, error);
        if (status == TRC_OK || status == TRC_ABORTED || !other.optional)
            return status;
    }
    return trc_for_each(count_tiles(frame->face), TRC_DISPATCH(trc_composite_tile, frame->simd),
                        frame, frame->progress, error);
}

/* Only its opacity matters. */
static trc_status composite_shield(const picture *p, trc_frame *frame, trc_error *error)
{
    trc_shearwarp *renderer = p->renderer;
    trc_face face = trc_confine_face(frame->face, &renderer->sharing,
                                     renderer->geometry.ranks->rank, frame->voxels, p->order);
    if (!face.goal_count)
        return TRC_OK;
    TRC_TRY(trc_buffer_reserve(&renderer->shield, (size_t)face.size[0] * face.size[1],
                               sizeof(uint64_t), "the intermediate image", error));
    trc_shearwarp_view unshaded = *frame->view;
    unshaded.shade = false;
    trc_frame shield = *frame;
    shield.view = &unshaded;
    shield.clamps = false;
    shield.face = &face;
    frame->shield = shield.colors = renderer->shield.data;
    return composite(&shield, error);
}

static trc_status composite_share(const picture *p, trc_frame *frame, trc_error *error)
{
    trc_shearwarp *renderer = p->renderer;
    trc_ranks *ranks = renderer->geometry.ranks;
    if (p->order)
        TRC_TRY(composite_shield(p, frame, error));
    trc_face face =
        trc_confine_face(frame->face, &renderer->sharing, ranks->rank, frame->voxels, NULL);
    trc_frame own = *frame;
    own.face = &face;
    own.unclassified = p->blends && frame->view->blend != TRC_BLEND_COMPOSITE;
    TRC_TRY(composite(&own, error));
    if (!p->blends)
        return TRC_OK;
    renderer->traffic.raw += (ranks->count - 1.0) * face.size[0] * face.size[1] * sizeof(uint64_t);
    TRC_TRY(trc_blend_ranks(frame, &renderer->sharing, ranks, &renderer->parcels,
                            &renderer->traffic.sent, error));
    return trc_for_each(own.unclassified && p->warps ? count_tiles(&face) : 0,
                        TRC_DISPATCH(trc_classify_tile, frame->simd), frame, (trc_progress){0},
                        error);
}

static trc_status draw_face(const picture *p, trc_frame frame, trc_error *error)
{
    const char *purpose = "the intermediate image";
    trc_shearwarp *renderer = p->renderer;
    size_t rays = (size_t)frame.face->size[0] * frame.face->size[1];
    /* Rays are loaded in pairs, the last one too. */
    TRC_TRY(trc_buffer_reserve(&renderer->colors, rays + 1, sizeof(uint64_t), purpose, error));
    frame.colors = renderer->colors.data;
    if (frame.view->depth) {
        TRC_TRY(trc_buffer_reserve(&renderer->extents, 2 * rays, sizeof(uint64_t), purpose, error));
        frame.extents = renderer->extents.data;
        frame.cuts = (uint64_t *)frame.extents + rays;
    }
    TRC_TRY(renderer->geometry.ranks ? composite_share(p, &frame, error)
                                     : composite(&frame, error));
    return trc_for_each(p->warps ? (frame.image->height + TRC_WARP_BAND - 1) / TRC_WARP_BAND : 0,
                        TRC_DISPATCH(trc_warp_band, frame.simd), &frame, (trc_progress){0}, error);
}

static trc_status prepare_lights(trc_shearwarp *renderer, const trc_shearwarp_view *view,
                                 trc_error *error)
{
    trc_matrix index_to_world =
        trc_matrix_multiply(&view->placement, &renderer->geometry.index_to_world);
    double first_voxel[3];
    trc_matrix_apply(&index_to_world, (double[3]){0}, first_voxel);
    return trc_lighting_prepare(&renderer->lighting, view->lights, view->light_count,
                                &view->material, (double[]){1, 1, 1}, first_voxel, error);
}

static bool may_pass_white(const trc_lighting *lighting)
{
    const trc_prepared_light *lights = lighting->lights.data;
    bool passes = lighting->positional;
    for (int channel = 0; channel < 3; channel++) {
        float sum = lighting->ambient[channel];
        for (int i = 0; i < lighting->count; i++)
            sum += lights[i].diffuse[channel] + lights[i].specular[channel];
        passes |= sum > 1.0001F;
    }
    return passes;
}

static bool hides_anything(const float *depth, size_t count)
{
    int hidden = 0;
    for (size_t i = 0; i < count; i++)
        hidden |= depth[i] < 1;
    return hidden;
}

static trc_status draw(picture p, trc_shearwarp_view view, trc_image *image, trc_error *error)
{
    trc_shearwarp *renderer = p.renderer;
    trc_frame frame = {.opaque_limit = view.divisible                      ? 0.006F
                                       : view.quality == TRC_QUALITY_STILL ? 0.01F
                                                                           : 0.02F,
                       .voxel_edition = renderer->voxel_edition,
                       .map_edition = renderer->map_edition,
                       .changes = renderer->changes,
                       .view = &view,
                       .voxels = &renderer->voxels,
                       .bricks = &renderer->bricks,
                       .transfer = &renderer->transfer,
                       .lighting = &renderer->lighting,
                       .image = image};
    renderer->changes = (trc_voxel_changes){.since = renderer->voxel_edition};
    TRC_TRY(trc_simd_choose(&frame.simd, error));
    TRC_TRY(trc_image_check_size(image->width, image->height, error));
    if (view.shade)
        TRC_TRY(prepare_lights(renderer, &view, error));
    frame.clamps = view.shade && may_pass_white(&renderer->lighting);
    if (view.depth && !view.spans &&
        !hides_anything(view.depth, (size_t)image->width * image->height))
        view.depth = NULL;
    trc_scene scene = {&renderer->geometry, renderer->occupied, &view, image->width, image->height};
    trc_face faces[TRC_FACES];
    int count = 0;
    TRC_TRY(trc_factorize(&scene, faces, &count, error));
    if (p.warps)
        trc_image_fill(image, view.background);
    for (int i = 0; i < count; i++) {
        trc_stretch stretch = {view.progress, (double)i / count, 1.0 / count};
        frame.progress = trc_progress_along(&stretch);
        frame.face = &faces[i];
        TRC_TRY(draw_face(&p, frame, error));
    }
    return TRC_OK;
}

trc_status trc_shearwarp_render(trc_shearwarp *renderer, const trc_shearwarp_view *view,
                                trc_image *image, trc_error *error)
{
    trc_ranks *ranks = renderer->geometry.ranks;
    if (ranks && view->depth)
        return trc_fail(error, TRC_INVALID, "Ranks cannot blend by depths. Draw each share apart.");
    TRC_TRY(trc_shearwarp_classify(renderer, view, error));
    renderer->traffic = (trc_shearwarp_traffic){0};
    picture p = {.renderer = renderer, .blends = ranks, .warps = !ranks || ranks->rank == 0};
    TRC_TRY(draw(p, *view, image, error));
    return trc_ranks_reduce(ranks, TRC_SUM, &renderer->traffic.sent, 1, error);
}

trc_status trc_shearwarp_render_share(trc_shearwarp *renderer, const trc_shearwarp_view *view,
                                      const int *order, trc_image *image, trc_error *error)
{
    if (!renderer->classified || view->blend != renderer->transfer.blend)
        return trc_fail(error, TRC_INVALID, "The volume is not classified for this view.");
    if (view->blend != TRC_BLEND_COMPOSITE && renderer->sharing.whole.count > 1)
        return trc_fail(error, TRC_INVALID, "A projection cannot be drawn share by share.");
    return draw((picture){.renderer = renderer, .order = order, .warps = true}, *view, image,
                error);
}
