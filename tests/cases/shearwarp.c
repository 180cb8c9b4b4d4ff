#include "shearwarp/shearwarp.h"
#include "cases/cases.h"

static trc_shearwarp *renderer;
static struct options {
    trc_shearwarp_view view;
    double opacity[3][2], color[2][4], gradient[2][2], label_color[4], label_opacity[2];
    trc_light light;
    trc_overlay_color overlay[2];
    bool glows;
} o;

static void reset(void)
{
    o = (struct options){trc_shearwarp_view_default(),
                         {{-500, 0}, {0, 0.1}, {500, 0.9}},
                         {{-500, 1, 0, 0}, {500, 1, 1, 1}},
                         {{0, 0.2}, {300, 1}},
                         {1, 0, 1, 0},
                         {2, 0.5},
                         trc_light_default(),
                         {{1, {1, 0, 1}, 0.1}, {2, {0, 1, 1}, 0.3}},
                         false};
    o.view.opacity = (trc_map){o.opacity[0], 3};
    o.view.color = (trc_map){o.color[0], 2};
    o.view.gradient_opacity.rows = o.gradient[0];
    o.view.label_colors = (trc_map){o.label_color, 1};
    o.view.label_opacity = (trc_map){o.label_opacity, 1};
    o.view.lights = &o.light;
    o.view.light_count = o.view.shade = o.view.shadows = 1;
    o.view.ambient_occlusion = 0.5;
    for (int i = 0; i < 6; i++)
        o.view.crop[i] = i % 2 ? 15 : 4;
}

static trc_status run(trc_progress progress, trc_error *error)
{
    trc_image image;
    TRC_TRY(case_picture(&o.view.world_to_clip, &image, error));
    TRC_TRY(renderer ? TRC_OK : trc_shearwarp_create(&case_volume, &renderer, error));
    static uint8_t stripes[CASE_SIDE * CASE_SIDE * CASE_SIDE];
    for (size_t i = 0; i < sizeof stripes; i++)
        stripes[i] = i / 7 % 3;
    const trc_volume labels = trc_volume_default(stripes, TRC_UINT8, case_volume.size);
    TRC_TRY(trc_shearwarp_set_labels(renderer, &labels, (trc_box){0}, error));
    const trc_shearwarp_overlay overlay = {labels, !o.glows, o.overlay, 2};
    TRC_TRY(trc_shearwarp_set_overlay(renderer, &overlay, (trc_box){0}, error));
    o.view.progress = progress;
    return trc_shearwarp_render(renderer, &o.view, &image, error);
}

static void finish(void)
{
    trc_shearwarp_destroy(renderer);
    renderer = NULL;
}

static const case_option fuzzed_options[] = {CAMERA_OPTIONS,
                                             LIGHT_OPTIONS(o.light),
                                             MATERIAL_OPTIONS(o.view.material),
                                             CASE_OPTION(DOUBLE, o.opacity),
                                             CASE_OPTION(DOUBLE, o.color),
                                             CASE_OPTION(DOUBLE, o.gradient),
                                             CASE_OPTION(DOUBLE, o.label_color),
                                             CASE_OPTION(DOUBLE, o.label_opacity),
                                             CASE_OPTION(DOUBLE, o.overlay),
                                             CASE_OPTION(BOOL, o.glows),
                                             COUNT_OPTION(o.view.opacity.count, 3),
                                             COUNT_OPTION(o.view.color.count, 2),
                                             COUNT_OPTION(o.view.gradient_opacity.count, 2),
                                             COUNT_OPTION(o.view.light_count, 1),
                                             CASE_OPTION(DOUBLE, o.view.placement),
                                             CASE_OPTION(DOUBLE, o.view.opacity_unit_distance),
                                             CASE_OPTION(INT, o.view.blend),
                                             CASE_OPTION(INT, o.view.quality),
                                             CASE_OPTION(BOOL, o.view.divisible),
                                             CASE_OPTION(BOOL, o.view.nearest),
                                             CASE_OPTION(BOOL, o.view.shade),
                                             CASE_OPTION(BOOL, o.view.shadows),
                                             CASE_OPTION(DOUBLE, o.view.ambient_occlusion),
                                             CASE_OPTION(DOUBLE, o.view.occlusion_distance),
                                             CASE_OPTION(BOOL, o.view.cropping),
                                             CASE_OPTION(DOUBLE, o.view.crop),
                                             CASE_OPTION(DOUBLE, o.view.background),
                                             {0}};

const core_case shearwarp_case = {"shearwarp", reset, run, finish, fuzzed_options, true};
