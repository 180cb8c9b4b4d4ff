/* Checks overlays against formulas: a ball's outline and shading, opacity, occlusion and shadows.
 */
#include "unit/unit.h"

enum { SIDE = 48, MIDDLE = FIXTURE_SIDE / 2 };
static uint16_t labels[PHANTOM_VOXELS];
static trc_overlay_color colors[2];
static trc_shearwarp_overlay overlay;
static trc_shearwarp *renderer;

/* The volume is air, and is seen from +z with two pixels to a voxel. Label 1 is red and 700 blue.
 */
static shearwarp_fixture *open_scene(void)
{
    shearwarp_fixture *s = shearwarp_fixture_open(SIDE, SIDE, SIDE);
    for (int i = 0; i < PHANTOM_VOXELS; i++)
        s->voxels[i] = -1000, labels[i] = 0;
    s->work.view.world_to_clip =
        (trc_matrix){{{1 / 24.0}, {0, 1 / 24.0}, {0, 0, -1 / 48.0}, {0, 0, 0, 1}}};
    s->work.view.shade = false;
    colors[0] = (trc_overlay_color){1, {1, 0, 0}, 1};
    colors[1] = (trc_overlay_color){700, {0, 0, 1}, 1};
    overlay = (trc_shearwarp_overlay){trc_volume_default(labels, TRC_UINT16, s->volume.size), true,
                                      colors, 2};
    trc_shearwarp_destroy(renderer);
    renderer = NULL;
    return s;
}

static void add_ball(double x, double z, double radius, int label)
{
    TRC_FOR_BOX (at, trc_box_of_size(overlay.volume.size)) {
        const double way[3] = {at[0] - 23.5 - x, at[1] - 23.5, at[2] - 23.5 - z};
        if (trc_dot(way, way) < radius * radius)
            labels[trc_box_index(trc_box_of_size(overlay.volume.size), at)] = label;
    }
}

static void render(shearwarp_fixture *s, trc_box changed)
{
    if (!renderer)
        assert_int_equal(trc_shearwarp_create(&s->volume, &renderer, NULL), TRC_OK);
    assert_int_equal(trc_shearwarp_set_overlay(renderer, &overlay, changed, NULL), TRC_OK);
    assert_int_equal(trc_shearwarp_render(renderer, &s->work.view, &s->image, NULL), TRC_OK);
}

static const uint8_t *pixel_at(const shearwarp_fixture *s, int x, int y)
{
    return s->pixels + (ptrdiff_t)4 * (y * FIXTURE_SIDE + x);
}

/* Returns the radius in voxels of a disc that has the picture's sum of one channel. */
static double radius_of(const shearwarp_fixture *s, int channel)
{
    double sum = 0;
    for (int i = channel; i < FIXTURE_BYTES; i += 4)
        sum += s->pixels[i] / 255.0;
    return sqrt(sum / M_PI) / 2;
}

TEST(a_ball_has_its_size_and_a_smooth_surface)
{
    shearwarp_fixture *s = open_scene();
    add_ball(0, 0, 16, 1);
    s->work.view.shade = true;
    s->work.view.material = trc_grey_material(0, 1, 0, 1);
    s->work.headlight = trc_light_default();
    render(s, (trc_box){0});
    assert_near(radius_of(s, 3), 16, 0.5);
    for (int x = MIDDLE - 18; x < MIDDLE + 18; x++)
        for (int y = MIDDLE - 18; y < MIDDLE + 18; y++) {
            const double sine = hypot(x + 0.5 - MIDDLE, y + 0.5 - MIDDLE) / 2 / 16.3;
            assert_near(pixel_at(s, x, y)[0], 255 * sqrt(1 - sine * sine), 16);
        }
}

TEST(each_crossing_gives_the_opacity_and_a_ball_inside_keeps_its_size)
{
    shearwarp_fixture *s = open_scene();
    add_ball(0, 0, 20, 1);
    for (int tenths = 0; tenths < 8; tenths++) {
        colors[0].opacity = tenths / 10.0;
        render(s, (trc_box){0});
        assert_near(pixel_at(s, MIDDLE, MIDDLE)[3], 255 * (1 - pow(1 - colors[0].opacity, 2)), 4);
    }
    colors[0].opacity = 0.2;
    add_ball(0, 0, 8, 700);
    render(s, trc_box_of_size(s->volume.size));
    assert_near(radius_of(s, 2) / sqrt(0.8), 8, 0.6);
}

TEST(the_nearer_of_volume_and_label_hides_the_other_and_no_third_colour_shows)
{
    shearwarp_fixture *s = open_scene();
    for (int i = 22 * SIDE * SIDE; i < 26 * SIDE * SIDE; i++)
        s->voxels[i] = 3000;
    s->work.view.color = (trc_map){(double[]){0, 0, 1, 0}, 1};
    s->work.view.opacity = (trc_map){(double[]){0, 0, 500, 0.99}, 2};
    add_ball(-14, -12, 6, 1);
    add_ball(6, 12, 7, 1);
    add_ball(14, 12, 7, 700);
    render(s, (trc_box){0});
    assert_at_least(pixel_at(s, MIDDLE - 28, MIDDLE)[1], 250);
    for (int x = 4; x < 36; x++) {
        const uint8_t *pixel = pixel_at(s, MIDDLE + x, MIDDLE);
        assert_near(pixel[1], 0, 3);
        assert_true(abs(x - 19) < 3 || pixel[x < 19 ? 0 : 2] > 245);
    }
}

TEST(a_label_casts_a_shadow_until_it_is_hidden)
{
    shearwarp_fixture *s = open_scene();
    for (int i = 0; i < 4 * SIDE * SIDE; i++)
        s->voxels[i] = 3000;
    add_ball(-12, 4, 7, 1);
    s->work.view.shade = s->work.view.shadows = true;
    s->work.headlight = trc_light_default();
    s->work.headlight.position[0] = -1;
    render(s, (trc_box){0});
    const int shadowed = pixel_at(s, MIDDLE + 24, MIDDLE)[0], lit = pixel_at(s, MIDDLE + 24, 12)[0];
    assert_near(shadowed, 0, 0.4 * lit);
    colors[0].opacity = 0;
    render(s, (trc_box){0});
    assert_near(pixel_at(s, MIDDLE + 24, MIDDLE)[0], lit, 3);
}

TEST(random_edits_give_what_a_new_renderer_does)
{
    static uint8_t edited[FIXTURE_BYTES];
    shearwarp_fixture *s = open_scene();
    shearwarp_fixture_fill_with_lumps(s, 5, true);
    shearwarp_fixture_look_from(s, 0.5, -0.8, 0.3, false);
    s->work.view.shade = s->work.view.shadows = true;
    s->work.view.ambient_occlusion = 0.6;
    uint64_t seed = 7;
    for (int edit = 0; edit < 12; edit++) {
        render(s, (trc_box){0});
        const int x = random_below(&seed, 40) - 20, z = random_below(&seed, 40) - 20;
        add_ball(x, z, 6, edit % 2 ? 1 : 700);
        colors[random_below(&seed, 2)].opacity = random_below(&seed, 3) / 2.0;
        render(s, (trc_box){{x + 18, 18, z + 18}, {x + 30, 30, z + 30}});
        memcpy(edited, s->pixels, sizeof edited);
        trc_shearwarp_destroy(renderer);
        renderer = NULL;
        render(s, (trc_box){0});
        assert_near(largest_difference(edited, s->pixels), 0, 0);
    }
}

TEST(a_glow_absorbs_by_its_thickness_and_needs_no_light)
{
    shearwarp_fixture *s = open_scene();
    add_ball(0, 0, 10, 50);
    overlay.is_labels = false;
    colors[0] = (trc_overlay_color){0, {1, 0.5, 0}, 0};
    colors[1] = (trc_overlay_color){100, {1, 0.5, 0}, 0.1};
    s->work.view.shade = true;
    s->work.view.light_count = 0;
    render(s, (trc_box){0});
    const double opacity = 255 * (1 - pow(0.95, 20));
    assert_near(pixel_at(s, MIDDLE, MIDDLE)[3], opacity, 3);
    assert_near(pixel_at(s, MIDDLE, MIDDLE)[1], opacity / 2, 3);
}

int main(int argc, char **argv)
{
    if (!use_simd_level(argc, argv))
        return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_has_its_size_and_a_smooth_surface),
        cmocka_unit_test(each_crossing_gives_the_opacity_and_a_ball_inside_keeps_its_size),
        cmocka_unit_test(the_nearer_of_volume_and_label_hides_the_other_and_no_third_colour_shows),
        cmocka_unit_test(a_label_casts_a_shadow_until_it_is_hidden),
        cmocka_unit_test(random_edits_give_what_a_new_renderer_does),
        cmocka_unit_test(a_glow_absorbs_by_its_thickness_and_needs_no_light)};
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    trc_shearwarp_destroy(renderer);
    return failures;
}
