/* Checks shadows and ambient occlusion against geometry, and that they follow every change. */
#include "unit/unit.h"

enum { WIDTH = 56, HEIGHT = 34 };
static const double BALL[3] = {-8, 0, 5}, RADIUS = 7, PLATE = -12;

/* A dense ball over a plate, seen from above with one voxel to a pixel and a half. */
static shearwarp_fixture *open_ball(void)
{
    shearwarp_fixture *s = shearwarp_fixture_open(WIDTH, WIDTH, HEIGHT);
    float *voxel = s->voxels;
    TRC_FOR_BOX (at, trc_box_of_size(s->volume.size)) {
        double p[3];
        trc_matrix_apply(&s->volume.index_to_world, (double[]){at[0], at[1], at[2]}, p);
        double inside = RADIUS - hypot(hypot(p[0] - BALL[0], p[1] - BALL[1]), p[2] - BALL[2]);
        *voxel++ =
            (float)fmax(fmin(fmax(inside + 0.5, 0), 1), fmin(fmax(PLATE - p[2] + 0.5, 0), 1));
    }
    static const double opacity[] = {0.4, 0, 0.6, 0.9}, white[] = {0, 1, 1, 1};
    trc_shearwarp_view *view = &s->work.view;
    view->opacity = (trc_map){opacity, 2};
    view->color = (trc_map){white, 1};
    view->material = trc_grey_material(0, 1, 0, 1);
    view->world_to_clip =
        (trc_matrix){{{1 / 32.0}, {0, 1 / 32.0}, {0, 0, -1 / 32.0}, {0, 0, 0, 1}}};
    view->shadows = true;
    return s;
}

static int brightness_at(const shearwarp_fixture *s, double x, double y)
{
    return s->pixels[4 * ((size_t)((y + 32) * 1.5) * FIXTURE_SIDE + (size_t)((x + 32) * 1.5))];
}

/* Returns how far the ray from a point of the plate to `light` passes from the ball's centre. */
static double miss_of(const trc_light *light, double x, double y)
{
    const double point[3] = {x, y, PLATE};
    double way[3], arm[3], across[3];
    for (int axis = 0; axis < 3; axis++) {
        way[axis] = light->position[axis] - (light->positional ? point[axis] : 0);
        arm[axis] = BALL[axis] - point[axis];
    }
    trc_normalize(way);
    trc_cross(way, arm, across);
    return trc_normalize(across);
}

TEST(a_balls_shadow_ends_about_a_voxel_from_the_formulas)
{
    static uint8_t unshadowed[FIXTURE_BYTES];
    static const double places[][3] = {
        {-70, 0, 100}, {-99, 20, 100}, {-101, 20, 100}, {-60, -90, 70}};
    for (int trial = 0; trial < 8; trial++) {
        shearwarp_fixture *s = open_ball();
        trc_light *light = &s->work.headlight;
        *light = trc_point_light(places[trial / 2], (double[]){1, 1, 1});
        light->positional = trial % 2;
        s->work.view.shadows = false;
        draw(s);
        memcpy(unshadowed, s->pixels, sizeof unshadowed);
        s->work.view.shadows = true;
        draw(s);
        double furthest_dark = 0, nearest_lit = INFINITY;
        for (size_t pixel = 0; pixel < FIXTURE_BYTES / 4; pixel++) {
            const size_t row = pixel / FIXTURE_SIDE, column = pixel % FIXTURE_SIDE;
            double x = ((double)column + 0.5) / 1.5 - 32, y = ((double)row + 0.5) / 1.5 - 32;
            if (fmax(fabs(x), fabs(y)) > 26 || hypot(x - BALL[0], y - BALL[1]) < RADIUS + 2)
                continue;
            if (2 * s->pixels[4 * pixel] < unshadowed[4 * pixel])
                furthest_dark = fmax(furthest_dark, miss_of(light, x, y));
            else
                nearest_lit = fmin(nearest_lit, miss_of(light, x, y));
        }
        print_message("The shadow ends %.2f to %.2f from the centre\n", nearest_lit, furthest_dark);
        assert_near(furthest_dark, RADIUS, 1.2);
        assert_near(nearest_lit, RADIUS, 1.2);
    }
}

TEST(many_lamps_cast_their_shadows_too)
{
    enum { BULBS = 200 };
    shearwarp_fixture *s = open_ball();
    trc_light bulbs[BULBS];
    uint64_t seed = 1;
    for (int i = 0; i < BULBS; i++) {
        const double place[3] = {i % 2 ? -1000 : -8, (i % 2 ? 0 : -1000) + uniform(&seed, -30, 30),
                                 1000 + uniform(&seed, -30, 30)};
        bulbs[i] = trc_point_light(place, (double[]){1.0 / BULBS, 1.0 / BULBS, 1.0 / BULBS});
    }
    s->work.view.lights = bulbs;
    s->work.view.light_count = BULBS;
    draw(s);
    int lit = brightness_at(s, 18, -18);
    assert_near(lit, 255 * M_SQRT1_2, 8);
    assert_near(brightness_at(s, 6, 0), lit / 2.0, 8);
    assert_near(brightness_at(s, -8, 14), lit / 2.0, 8);
}

TEST(a_lamp_within_the_volume_lights_all_around_it)
{
    shearwarp_fixture *s = open_ball();
    s->work.headlight = trc_point_light((double[]){10, 3, 2}, (double[]){1, 1, 1});
    draw(s);
    assert_at_least(shearwarp_fixture_compare(s).psnr, 27);
}

TEST(occlusion_darkens_the_plate_under_the_ball_and_no_open_surface)
{
    shearwarp_fixture *s = open_ball();
    s->work.view.shadows = false;
    s->work.view.ambient_occlusion = 1;
    s->work.view.occlusion_distance = 20;
    s->work.view.material = trc_grey_material(1, 0, 0, 1);
    draw(s);
    assert_at_least(brightness_at(s, 16, 16), 250);
    assert_at_least(brightness_at(s, BALL[0], BALL[1]), 250);
    assert_at_least(brightness_at(s, 16, 16) - brightness_at(s, BALL[0] + RADIUS + 2, 0), 10);
    assert_at_least(shearwarp_fixture_compare(s).psnr, 27);
}

/* A renderer that has been through edits must draw what a new one does. */
TEST(shadows_follow_edits_of_voxels_opacities_cropping_and_lights)
{
    static uint8_t expected[FIXTURE_BYTES];
    shearwarp_fixture *s = open_ball();
    trc_shearwarp_view *view = &s->work.view;
    double opacity[] = {0.4, 0, 0.6, 0.9};
    view->opacity.rows = opacity;
    view->ambient_occlusion = 0.7;
    memcpy(view->crop, (double[]){-9, 30, -30, 30, -30, 30}, sizeof view->crop);
    trc_shearwarp *renderer = NULL;
    assert_int_equal(trc_shearwarp_create(&s->volume, &renderer, NULL), TRC_OK);
    const trc_box all = trc_box_of_size(s->volume.size);
    uint64_t seed = 2;
    for (int edit = 0; edit < 30; edit++) {
        trc_box box = {0};
        for (int axis = 0; edit % 5 < 2 && axis < 3; axis++) {
            box.low[axis] = random_below(&seed, all.high[axis]) - 3;
            box.high[axis] = box.low[axis] + 4 + random_below(&seed, 9);
        }
        box = trc_box_intersect(box, all);
        TRC_FOR_BOX (at, box)
            s->voxels[trc_box_index(all, at)] = (float)(edit % 3 > 0);
        assert_true(trc_shearwarp_refresh(renderer, &s->volume, box));
        opacity[3] = edit % 5 == 2 ? uniform(&seed, 0.05, 1) : opacity[3];
        view->cropping ^= edit % 5 == 3;
        if (edit % 5 == 4)
            random_direction(&seed, s->work.headlight.position);
        draw(s);
        memcpy(expected, s->pixels, sizeof expected);
        assert_int_equal(trc_shearwarp_render(renderer, view, &s->image, NULL), TRC_OK);
        assert_int_equal(largest_difference(expected, s->pixels), 0);
    }
    trc_shearwarp_destroy(renderer);
}

TEST(a_sheet_one_voxel_thin_lets_little_light_through)
{
    for (int z = 24; z < 26; z++) {
        shearwarp_fixture *s = open_ball();
        TRC_FOR_BOX (at, ((trc_box){{0, 0, z}, {WIDTH / 2, WIDTH, z + 1}}))
            s->voxels[trc_box_index(trc_box_of_size(s->volume.size), at)] = 1;
        s->work.headlight = trc_light_default();
        s->work.headlight.position[0] = -1;
        draw(s);
        assert_at_least(0.15 * brightness_at(s, 24, 18), brightness_at(s, 6, 18));
    }
}

int main(int argc, char **argv)
{
    if (!use_simd_level(argc, argv))
        return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_balls_shadow_ends_about_a_voxel_from_the_formulas),
        cmocka_unit_test(many_lamps_cast_their_shadows_too),
        cmocka_unit_test(a_lamp_within_the_volume_lights_all_around_it),
        cmocka_unit_test(occlusion_darkens_the_plate_under_the_ball_and_no_open_surface),
        cmocka_unit_test(shadows_follow_edits_of_voxels_opacities_cropping_and_lights),
        cmocka_unit_test(a_sheet_one_voxel_thin_lets_little_light_through),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
