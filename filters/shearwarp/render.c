/* Draws one picture. It factorizes the view, and then for each cube-map face composites the slices,
 * merges the ranks' images and warps the result. */
#include "shearwarp/composite/composite.h"
#include "shearwarp/distribute/partition_planes.h"
#include "shearwarp/distribute/sort_last.h"
#include "shearwarp/factorize/factorize.h"
#include "shearwarp/lookups.h"
#include "shearwarp/warp/warp.h"

typedef struct picture {
    trc_shearwarp *renderer;
    const int *order;  /* the ranks from front to back, if the caller blends their pictures */
    bool merges_ranks; /* whether the ranks merge their intermediate images */
    bool warps;        /* whether this rank produces a picture */
} picture;

static int count_tiles(const trc_cubemap_face *face)
{
    return face->size[0] / TRC_SHEAR_TILE_WIDTH * (face->size[1] / TRC_SHEAR_TILE_HEIGHT);
}

/* Fills the intermediate image, on the view's backend if it has one and otherwise on the CPU. */
static trc_status composite(const trc_frame *frame, trc_error *error)
{
    trc_compositor backend = frame->view->compositor;
    if (backend.composite && frame->face->rays.count) {
        trc_status status = backend.composite(backend.context, frame, error);
        if (status == TRC_OK || status == TRC_ABORTED || !backend.optional)
            return status;
    }
    return trc_for_each(count_tiles(frame->face), TRC_DISPATCH(trc_composite_tile, frame->simd),
                        frame, frame->progress, error);
}

/* Composites the ghost layer in front of this rank. Only its opacity is used, so it is not
 * shaded. */
static trc_status composite_ghost_layer(const picture *p, trc_frame *frame, trc_error *error)
{
    trc_shearwarp *renderer = p->renderer;
    trc_cubemap_face face = trc_confine_face(
        frame->face, &renderer->sharing, renderer->geometry.ranks->rank, frame->voxels, p->order);
    if (!face.ghost_exit_count)
        return TRC_OK;
    TRC_TRY(trc_buffer_reserve(&renderer->ghost_opacity, (size_t)face.size[0] * face.size[1],
                               sizeof(uint64_t), "the intermediate image", error));
    trc_shearwarp_view unshaded = *frame->view;
    unshaded.shade = false;
    trc_frame ghost = *frame;
    ghost.view = &unshaded;
    ghost.clamps = false;
    ghost.light.cells = NULL;
    ghost.face = &face;
    frame->ghost_opacity = ghost.colors = renderer->ghost_opacity.data;
    return composite(&ghost, error);
}

/* Composites this rank's part of the volume and, unless the caller will, merges it with the
 * others. */
static trc_status composite_own_part(const picture *p, trc_frame *frame, trc_error *error)
{
    trc_shearwarp *renderer = p->renderer;
    trc_ranks *ranks = renderer->geometry.ranks;
    if (p->order)
        TRC_TRY(composite_ghost_layer(p, frame, error));
    trc_cubemap_face face =
        trc_confine_face(frame->face, &renderer->sharing, ranks->rank, frame->voxels, NULL);
    trc_frame own = *frame;
    own.face = &face;
    own.unclassified = p->merges_ranks && frame->view->blend != TRC_BLEND_COMPOSITE;
    TRC_TRY(composite(&own, error));
    if (!p->merges_ranks)
        return TRC_OK;
    renderer->traffic.raw += (ranks->count - 1.0) * face.size[0] * face.size[1] * sizeof(uint64_t);
    TRC_TRY(trc_sort_last_composite(frame, &renderer->sharing, ranks, &renderer->packed_rows,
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
    /* The warp loads rays in pairs, so one spare ray follows the last. */
    TRC_TRY(trc_buffer_reserve(&renderer->colors, rays + 1, sizeof(uint64_t), purpose, error));
    frame.colors = renderer->colors.data;
    if (frame.view->depth) {
        TRC_TRY(trc_buffer_reserve(&renderer->depth_ranges, 2 * rays, sizeof(uint64_t), purpose,
                                   error));
        frame.depth_ranges = renderer->depth_ranges.data;
        frame.surface_hits = (uint64_t *)frame.depth_ranges + rays;
    }
    TRC_TRY(renderer->geometry.ranks ? composite_own_part(p, &frame, error)
                                     : composite(&frame, error));
    return trc_for_each(p->warps ? (frame.image->height + TRC_WARP_BAND - 1) / TRC_WARP_BAND : 0,
                        TRC_DISPATCH(trc_warp_band, frame.simd), &frame, (trc_progress){0}, error);
}

/* The lights are placed relative to the first voxel, so that floats stay precise far from the
 * origin. */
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

static bool may_exceed_white(const trc_lighting *lighting)
{
    const trc_prepared_light *lights = lighting->lights.data;
    bool exceeds = lighting->positional;
    for (int channel = 0; channel < 3; channel++) {
        float sum = lighting->ambient[channel];
        for (int i = 0; i < lighting->count; i++)
            sum += lights[i].diffuse[channel] + lights[i].specular[channel];
        exceeds |= sum > 1.0001F;
    }
    return exceeds;
}

static bool hides_anything(const float *depth, size_t count)
{
    int hidden = 0;
    for (size_t i = 0; i < count; i++)
        hidden |= depth[i] < 1;
    return hidden;
}

/* Returns the transmittance below which a ray is terminated early. */
static float choose_opaque_limit(const trc_shearwarp_view *view)
{
    if (view->divisible)
        return 0.006F;
    return view->quality == TRC_QUALITY_STILL ? 0.01F : 0.02F;
}

static trc_status draw(picture p, trc_shearwarp_view view, trc_image *image, trc_error *error)
{
    trc_shearwarp *renderer = p.renderer;
    trc_frame frame = {.opaque_limit = choose_opaque_limit(&view),
                       .voxel_version = renderer->voxel_version,
                       .classification_version = renderer->classification_version,
                       .changes = renderer->changes,
                       .view = &view,
                       .voxels = &renderer->voxels,
                       .bricks = &renderer->bricks,
                       .preintegration = &renderer->preintegration,
                       .lighting = &renderer->lighting,
                       .image = image};
    renderer->changes = (trc_voxel_changes){.since = renderer->voxel_version};
    TRC_TRY(trc_simd_choose(&frame.simd, error));
    TRC_TRY(trc_image_check_size(image->width, image->height, error));
    if (view.shade)
        TRC_TRY(prepare_lights(renderer, &view, error));
    if (view.shadows && trc_needs_light_volume(&view))
        TRC_TRY(trc_cast_shadows(&renderer->light_volume, &view, &renderer->lighting, frame.simd,
                                 error));
    frame.clamps = view.shade && may_exceed_white(&renderer->lighting);
    if (view.depth && !view.spans &&
        !hides_anything(view.depth, (size_t)image->width * image->height))
        view.depth = NULL;
    trc_shearwarp_scene scene = {&renderer->geometry, renderer->occupied, &view, image->width,
                                 image->height};
    trc_cubemap_face faces[TRC_CUBEMAP_FACES];
    int count = 0;
    TRC_TRY(trc_factorize(&scene, faces, &count, error));
    if (p.warps)
        trc_image_fill(image, view.background);
    for (int i = 0; i < count; i++) {
        trc_stretch range = {view.progress, (double)i / count, 1.0 / count};
        frame.progress = trc_progress_along(&range);
        frame.face = &faces[i];
        trc_describe_lookups(renderer, &frame);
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
    picture p = {.renderer = renderer, .merges_ranks = ranks, .warps = !ranks || ranks->rank == 0};
    TRC_TRY(draw(p, *view, image, error));
    return trc_ranks_reduce(ranks, TRC_SUM, &renderer->traffic.sent, 1, error);
}

trc_status trc_shearwarp_render_share(trc_shearwarp *renderer, const trc_shearwarp_view *view,
                                      const int *order, trc_image *image, trc_error *error)
{
    if (!renderer->classified || view->blend != renderer->preintegration.blend ||
        (trc_needs_light_volume(view) && !renderer->light_volume.is_current))
        return trc_fail(error, TRC_INVALID, "The volume is not classified for this view.");
    if (view->blend != TRC_BLEND_COMPOSITE && renderer->sharing.whole.count > 1)
        return trc_fail(error, TRC_INVALID, "A projection cannot be drawn share by share.");
    return draw((picture){.renderer = renderer, .order = order, .warps = true}, *view, image,
                error);
}
