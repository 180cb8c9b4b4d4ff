#include "cuda/gpu_world.h"
#include "cuda/self_test.h"

/* Makes a glass ball that casts a shadow on a square. The second face is a token tessellation of
 * the ball, and is not drawn. */
static trc_status make_world(trc_world **world, trc_error *error)
{
    static const float points[][3] = {{-2, -2, -1}, {2, -2, -1}, {2, 2, -1}, {-2, 2, -1},
                                      {1, 0, 0},    {0, 1, 0},   {0, 0, 1}};
    static const int32_t offsets[] = {0, 4, 7}, corners[] = {0, 1, 2, 3, 4, 5, 6};
    static const trc_sphere ball = {{0, 0, 0.2}, {1, 1, 1}, 1};
    const trc_part part = {{7, 2, {points, TRC_FLOAT32, 3}, {offsets, false}, {corners, false}},
                           {.spheres = &ball, .sphere_count = 1, .first_face = 1, .first_point = 4},
                           trc_matrix_identity()};
    const trc_coat material = {.finish = {{1, 0.7, 0.4}, 0.7, 0.2, 0.8, 0.3, 30, 0.2, 1.2}};
    TRC_TRY(trc_world_create(&part, 1, world, error));
    return trc_world_coat(*world, &material, error);
}

static trc_status draw_twice(trc_world *world, trc_gpu_world *copy, trc_error *error)
{
    trc_light light = trc_point_light((double[]){4, 1, 6}, (double[]){1, 1, 1});
    trc_raytrace_view view = trc_raytrace_view_default();
    view.lights = &light;
    view.light_count = 1;
    view.lamp_angle = 15;
    view.ambient_occlusion = 0.5;
    TRC_TRY(trc_self_test_view((double[]){-2, 2, -2, 2, -1, 1.2}, &view.world_to_clip, error));

    uint8_t pixels[2][TRC_SELF_TEST_BYTES];
    trc_image image = {pixels[0], TRC_SELF_TEST_SIDE, TRC_SELF_TEST_SIDE, false};
    trc_ray_counts counts;
    TRC_TRY(trc_raytrace(world, &view, &image, &counts, error));
    image.rgba = pixels[1];
    TRC_TRY(trc_gpu_raytrace(copy, &view, NULL, &image, &counts, error));
    return trc_self_test_compare(pixels[0], pixels[1], error);
}

trc_status trc_gpu_test_raytrace(trc_error *error)
{
    trc_world *world = NULL;
    trc_gpu_world *copy = NULL;
    trc_status status = make_world(&world, error);
    if (status == TRC_OK)
        status = trc_gpu_world_create(world, &copy, error);
    if (status == TRC_OK)
        status = draw_twice(world, copy, error);
    trc_gpu_world_destroy(copy);
    trc_world_destroy(world);
    return status;
}
