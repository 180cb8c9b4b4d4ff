#include "shearwarp/shearwarp.h"
#include "cases/cases.h"

static trc_shearwarp *renderer;
static struct options {
    trc_shearwarp_view view;
    double opacity[3][2], color[2][4], gradient[2][2];
    trc_light light;
} o;

static void reset(void)
{
    o = (struct options){trc_shearwarp_view_default(),
                         {{-500, 0}, {0, 0.1}, {500, 0.9}},
                         {{-500, 1, 0, 0}, {500, 1, 1, 1}},
                         {{0, 0.2}, {300, 1}},
                         trc_light_default()};
    o.view.opacity = (trc_map){o.opacity[0], 3};
    o.view.color = (trc_map){o.color[0], 2};
    o.view.gradient_opacity.rows = o.gradient[0];
    o.view.lights = &o.light;
    o.view.light_count = o.view.shade = 1;
    for (int i = 0; i < 6; i++)
        o.view.crop[i] = i % 2 ? 15 : 4;
}

static trc_status run(trc_progress progress, trc_error *error)
{
    trc_image image;
    TRC_TRY(case_picture(&o.view.world_to_clip, &image, error));
    TRC_TRY(renderer ? TRC_OK : trc_shearwarp_create(&case_volume, &renderer, error));
    o.view.progress = progress;
    return trc_shearwarp_render(renderer, &o.view, &image, error);
}

static void finish(void)
{
    trc_shearwarp_destroy(renderer);
    renderer = NULL;
}

static const knob knobs[] = {CAMERA_KNOBS,
                             LIGHT_KNOBS(o.light),
                             MATERIAL_KNOBS(o.view.material),
                             KNOB(DOUBLE, o.opacity),
                             KNOB(DOUBLE, o.color),
                             KNOB(DOUBLE, o.gradient),
                             COUNT_KNOB(o.view.opacity.count, 3),
                             COUNT_KNOB(o.view.color.count, 2),
                             COUNT_KNOB(o.view.gradient_opacity.count, 2),
                             COUNT_KNOB(o.view.light_count, 1),
                             KNOB(DOUBLE, o.view.placement),
                             KNOB(DOUBLE, o.view.opacity_unit_distance),
                             KNOB(INT, o.view.blend),
                             KNOB(INT, o.view.quality),
                             KNOB(BOOL, o.view.divisible),
                             KNOB(BOOL, o.view.nearest),
                             KNOB(BOOL, o.view.shade),
                             KNOB(BOOL, o.view.cropping),
                             KNOB(DOUBLE, o.view.crop),
                             KNOB(DOUBLE, o.view.background),
                             {0}};

const core_case shearwarp_case = {"shearwarp", reset, run, finish, knobs, true};
