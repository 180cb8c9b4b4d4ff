/* Seeded random scenes, with every feature in any combination, against the ray caster. */
#include "unit/unit.h"

static bool one_in(uint64_t *seed, int count)
{
    return random_below(seed, count) == 0;
}

/* Oblique, sheared, unequally scaled, and left-handed half of the time. */
static trc_matrix random_transform(uint64_t *seed, double distance)
{
    trc_matrix matrix = trc_matrix_identity();
    double axes[3][3];
    random_rotation(seed, axes);
    for (int column = 0; column < 3; column++) {
        double scale = uniform(seed, 0.6, 1.8) * (one_in(seed, 2) ? -1 : 1);
        for (int row = 0; row < 3; row++)
            matrix.m[row][column] = scale * (axes[column][row] + uniform(seed, -0.1, 0.1));
        matrix.m[column][3] = uniform(seed, -distance, distance);
    }
    return matrix;
}

static void place_camera(studio *s, uint64_t *seed, const trc_volume *placed)
{
    double direction[3];
    random_direction(seed, direction);
    trc_camera camera = camera_towards(placed, direction, one_in(seed, 3));
    random_direction(seed, camera.view_up);
    if (one_in(seed, 3)) {
        double index[3];
        for (int axis = 0; axis < 3; axis++)
            index[axis] = uniform(seed, 0.1, 0.9) * placed->size[axis];
        trc_matrix_apply(&placed->index_to_world, index, camera.position);
        camera.view_angle = uniform(seed, 30, 140);
    }
    s->image.width = STUDIO_SIDE - random_below(seed, 30);
    workload_aim(&s->work, &s->volume, &camera, (double)s->image.width / s->image.height);
}

static void add_lights(studio *s, uint64_t *seed)
{
    static trc_light lights[3];
    const trc_camera *camera = &s->work.camera;
    for (int i = 0; i < 3; i++) {
        trc_light *light = &lights[i];
        *light = (trc_light){.intensity = 0.6,
                             .positional = one_in(seed, 2),
                             .cone_angle = one_in(seed, 2) ? 70 : 90,
                             .exponent = uniform(seed, 0, 8),
                             .attenuation = {0.5, 0.002, 2e-5}};
        random_direction(seed, light->position);
        for (int axis = 0; axis < 3; axis++) {
            light->color[axis] = uniform(seed, 0, 1);
            light->focal_point[axis] = camera->focal_point[axis];
            light->position[axis] = light->position[axis] * 90 + light->focal_point[axis];
        }
    }
    s->work.view.lights = lights;
    s->work.view.light_count = random_below(seed, 4);
    s->work.view.material.shininess = uniform(seed, 1, 30);
}

/* A tilted plane through the middle of the volume. */
static void add_surface(studio *s, uint64_t *seed)
{
    static float depth[STUDIO_SIDE * STUDIO_SIDE];
    const trc_matrix *to_clip = &s->work.view.world_to_clip;
    const double *middle = s->work.camera.focal_point;
    double z = (trc_dot(to_clip->m[2], middle) + to_clip->m[2][3]) /
               (trc_dot(to_clip->m[3], middle) + to_clip->m[3][3]);
    double tilt = uniform(seed, -0.5, 0.5);
    for (int i = 0; i < s->image.width * s->image.height; i++)
        depth[i] =
            (float)(1 - (1 - z) / 2 *
                            (1 + tilt * ((double)(i % s->image.width) / s->image.width - 0.5)));
    s->work.view.depth = depth;
}

static studio *random_scene(uint64_t seed)
{
    static const double gradients[] = {0, 0.1, 80, 0.3, 200, 1};
    studio *s = studio_open(20 + random_below(&seed, 20), 24, 27);
    trc_shearwarp_view *view = &s->work.view;
    studio_fill_with_lumps(s, seed, one_in(&seed, 2));
    s->volume.index_to_world = random_transform(&seed, 1e4);
    s->volume.cell_data = one_in(&seed, 3);
    view->blend = one_in(&seed, 3) ? 1 + random_below(&seed, 3) : TRC_BLEND_COMPOSITE;
    if (view->blend != TRC_BLEND_COMPOSITE) {
        s->work.opacity[2][1] = 0.7;
        s->work.opacity[3][1] = 0.6;
        s->work.opacity[1][1] = view->blend == TRC_BLEND_MAXIMUM ? 0 : 0.5;
    }
    view->shade = !one_in(&seed, 4);
    view->nearest = one_in(&seed, 6);
    view->opacity_unit_distance = uniform(&seed, 1, 4);
    view->gradient_opacity = (trc_map){gradients, one_in(&seed, 4) ? 3 : 0};
    view->cropping = one_in(&seed, 4);
    trc_volume_bounds(&s->volume, view->crop);
    for (int side = 0; side < 6; side++)
        view->crop[side] += (view->crop[side ^ 1] - view->crop[side]) * uniform(&seed, 0, 0.3);
    if (one_in(&seed, 3))
        view->placement = random_transform(&seed, 100);
    trc_volume placed = s->volume;
    placed.index_to_world = trc_matrix_multiply(&view->placement, &s->volume.index_to_world);
    place_camera(s, &seed, &placed);
    if (one_in(&seed, 2))
        add_lights(s, &seed);
    if (one_in(&seed, 4))
        add_surface(s, &seed);
    return s;
}

TEST(random_scenes_match_the_ray_caster)
{
    enum { SCENES = 150 };
    double mean = 0, covered = 0;
    for (uint64_t scene = 1; scene <= SCENES; scene++) {
        studio *s = random_scene(scene * 0x9e3779b97f4a7c15U);
        draw(s);
        agreement found = studio_compare(s);
        /* Hard edges, which these small pictures are full of, fall between pixels. */
        const trc_shearwarp_view *view = &s->work.view;
        double least = view->nearest || view->blend != TRC_BLEND_COMPOSITE ? 22 : 25;
        if (fmin(found.psnr, found.alpha_psnr) < least)
            fail_msg("scene %d: colour %.1f dB, alpha %.1f dB", (int)scene, found.psnr,
                     found.alpha_psnr);
        mean += fmin(found.psnr, 60) / SCENES;
        covered += found.covered / SCENES;
    }
    assert_at_least(mean, 45);
    assert_at_least(covered, 0.3);
}

static double wild_number(uint64_t *seed)
{
    static const double special[] = {0, 1, -1, 0.5, NAN, INFINITY, 1e300, 1e-300};
    return one_in(seed, 3) ? special[random_below(seed, 8)]
                           : copysign(pow(10, uniform(seed, -12, 12)), uniform(seed, -1, 1));
}

/* The sanitizers are what checks this one. */
TEST(absurd_settings_give_a_picture_or_a_message)
{
    int drawn = 0;
    for (uint64_t trial = 1; trial <= 1500; trial++) {
        uint64_t seed = trial * 0x9e3779b97f4a7c15U;
        studio *s = studio_open(1 + random_below(&seed, 9), 1 + random_below(&seed, 9), 5);
        studio_fill_with_lumps(s, seed, one_in(&seed, 2));
        trc_shearwarp_view *view = &s->work.view;
        s->image.width = 1 + random_below(&seed, 20);
        s->image.height = 1 + random_below(&seed, 20);
        place_camera(s, &seed, &s->volume);
        view->quality = random_below(&seed, 2);
        view->blend = one_in(&seed, 2) ? random_below(&seed, 4) : 0;
        view->nearest = one_in(&seed, 4);
        view->cropping = one_in(&seed, 4);
        if (one_in(&seed, 3))
            add_surface(s, &seed);
        for (int edits = 1 + random_below(&seed, 3); edits > 0; edits--) {
            int row = random_below(&seed, 4), column = random_below(&seed, 4);
            double *targets[] = {&view->world_to_clip.m[row][column],
                                 &view->placement.m[row % 3][column],
                                 &s->volume.index_to_world.m[row % 3][column],
                                 &s->work.opacity[row][0],
                                 &s->work.color[row][0],
                                 &view->opacity_unit_distance,
                                 &view->crop[row + column % 3],
                                 &view->material.shininess};
            *targets[random_below(&seed, 8)] = wild_number(&seed);
            if (one_in(&seed, 4))
                s->voxels[column] = (float)fmin(wild_number(&seed), 3e38);
        }
        trc_status status = studio_render(s);
        assert_true(status == TRC_OK || s->error.message[0]);
        drawn += status == TRC_OK;
    }
    assert_at_least(drawn, 700);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_scenes_match_the_ray_caster),
        cmocka_unit_test(absurd_settings_give_a_picture_or_a_message),
    };
    return use_simd_level(argc, argv) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
