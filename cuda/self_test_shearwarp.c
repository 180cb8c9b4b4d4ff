#include "cuda/gpu_volume.h"
#include "cuda/self_test.h"

#include <math.h>

enum { SIDE = 12 };

static trc_status draw_twice(const trc_volume *volume, trc_shearwarp *renderer, trc_gpu_volume *gpu,
                             trc_error *error)
{
    static const double opacity[] = {200, 0, 900, 0.6}, color[] = {0, 1, 0.2, 0, 1000, 0.3, 1, 1};
    trc_light light = trc_light_default();
    trc_shearwarp_view view = trc_shearwarp_view_default();
    view.opacity = (trc_map){opacity, 2};
    view.color = (trc_map){color, 2};
    view.divisible = view.shade = view.shadows = true;
    view.ambient_occlusion = 0.5;
    view.label_colors = (trc_map){(double[]){1, 0.9, 0.9, 0}, 1};
    view.lights = &light;
    view.light_count = 1;
    double bounds[6];
    trc_volume_bounds(volume, bounds);
    TRC_TRY(trc_self_test_view(bounds, &view.world_to_clip, error));

    uint8_t pixels[2][TRC_SELF_TEST_BYTES];
    trc_image image = {pixels[0], TRC_SELF_TEST_SIDE, TRC_SELF_TEST_SIDE, false};
    TRC_TRY(trc_shearwarp_render(renderer, &view, &image, error));
    image.rgba = pixels[1];
    view.compositor = trc_gpu_volume_compositor(gpu, false);
    TRC_TRY(trc_shearwarp_render(renderer, &view, &image, error));
    return trc_self_test_compare(pixels[0], pixels[1], error);
}

static trc_status test_ball(bool whole_numbers, trc_error *error)
{
    const int size[3] = {SIDE, SIDE, SIDE};
    float voxels[SIDE][SIDE][SIDE];
    uint8_t labels[SIDE][SIDE][SIDE];
    TRC_FOR_BOX (at, trc_box_of_size(size)) {
        const double offset[3] = {at[0] - 5.1, at[1] - 5.5, at[2] - 6.2};
        double value = 1000 - 21 * trc_dot(offset, offset);
        voxels[at[2]][at[1]][at[0]] = (float)(whole_numbers ? round(value) : value);
        labels[at[2]][at[1]][at[0]] = offset[0] > 0;
    }
    trc_volume volume = trc_volume_default(voxels, TRC_FLOAT32, size);
    trc_volume labelled = trc_volume_default(labels, TRC_UINT8, size);
    trc_shearwarp *renderer = NULL;
    trc_gpu_volume *gpu = NULL;
    trc_status status = trc_gpu_volume_create(&gpu, error);
    if (status == TRC_OK)
        status = trc_shearwarp_create(&volume, &renderer, error);
    if (status == TRC_OK)
        status = trc_shearwarp_set_labels(renderer, &labelled, (trc_box){0}, error);
    /* One kernel draws the labels as a surface, and the other as a glow. */
    const trc_overlay_color colors[2] = {{whole_numbers ? 2 : 0, {0, 0, 1}, 0},
                                         {1, {0, 0, 1}, 0.2}};
    const trc_shearwarp_overlay overlay = {labelled, whole_numbers, colors, 2};
    if (status == TRC_OK)
        status = trc_shearwarp_set_overlay(renderer, &overlay, (trc_box){0}, error);
    if (status == TRC_OK)
        status = draw_twice(&volume, renderer, gpu, error);
    trc_shearwarp_destroy(renderer);
    trc_gpu_volume_destroy(gpu);
    return status;
}

/* Integer and float voxels have separate kernels, so both are tested. */
trc_status trc_gpu_test_shearwarp(trc_error *error)
{
    TRC_TRY(test_ball(true, error));
    return test_ball(false, error);
}
