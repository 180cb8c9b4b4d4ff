/* Checks that labels colour and thin out samples as the transfer functions could, and cast the same
 * shadows. */
#include "fixtures/random_volumes.h"
#include "unit/unit.h"

static uint8_t labels[PHANTOM_VOXELS], expected[FIXTURE_BYTES];

static void draw_labelled(shearwarp_fixture *s)
{
    trc_volume volume = trc_volume_default(labels, TRC_UINT8, s->volume.size);
    trc_shearwarp *renderer = NULL;
    assert_int_equal(trc_shearwarp_create(&s->volume, &renderer, NULL), TRC_OK);
    assert_int_equal(trc_shearwarp_set_labels(renderer, &volume, (trc_box){0}, NULL), TRC_OK);
    assert_int_equal(trc_shearwarp_render(renderer, &s->work.view, &s->image, NULL), TRC_OK);
    trc_shearwarp_destroy(renderer);
}

static void draw_expected(shearwarp_fixture *s)
{
    draw(s);
    memcpy(expected, s->pixels, sizeof expected);
}

static shearwarp_fixture *open_lumps(void)
{
    shearwarp_fixture *s = shearwarp_fixture_open(48, 44, 40);
    shearwarp_fixture_fill_with_lumps(s, 5, true);
    s->work.view.divisible = s->work.view.shadows = true;
    s->work.view.ambient_occlusion = 0.6;
    return s;
}

TEST(one_label_everywhere_draws_as_one_colour_does)
{
    for (uint64_t scene = 1; scene <= 30; scene++) {
        shearwarp_fixture *s = random_volume_scene(scene * 0x9e3779b97f4a7c15U);
        const double row[] = {(double)scene * 8, 0.2, 0.9, 0.5};
        trc_shearwarp_view *view = &s->work.view;
        const trc_map own = view->color;
        view->blend = TRC_BLEND_COMPOSITE;
        view->color = view->label_colors = (trc_map){row, 1};
        draw_expected(s);
        view->color = own;
        memset(labels, (int)row[0], sizeof labels);
        draw_labelled(s);
        if (largest_difference(expected, s->pixels) > 3)
            fail_msg("scene %d is %d off", (int)scene, largest_difference(expected, s->pixels));
    }
}

TEST(a_label_with_no_row_keeps_the_colour_of_its_values)
{
    shearwarp_fixture *s = open_lumps();
    draw_expected(s);
    memset(labels, 2, sizeof labels);
    s->work.view.label_colors = (trc_map){(double[]){1, 0, 1, 0}, 1};
    draw_labelled(s);
    assert_near(largest_difference(expected, s->pixels), 0, 1);
}

TEST(two_labels_meet_in_place_with_no_third_between_them)
{
    shearwarp_fixture *s = shearwarp_fixture_open(48, 48, 8);
    TRC_FOR_BOX (at, trc_box_of_size(s->volume.size))
        labels[trc_box_index(trc_box_of_size(s->volume.size), at)] = at[0] < 30 ? 1 : 3;
    trc_shearwarp_view *view = &s->work.view;
    view->shade = false;
    view->opacity = (trc_map){(double[]){0, 0.9}, 1};
    view->label_colors = (trc_map){(double[]){1, 1, 0, 0, 2, 0, 1, 0, 3, 0, 0, 1}, 3};
    view->world_to_clip =
        (trc_matrix){{{1 / 24.0}, {0, 1 / 24.0}, {0, 0, -1 / 24.0}, {0, 0, 0, 1}}};
    draw_labelled(s);
    const uint8_t *pixel = s->pixels + FIXTURE_BYTES / 2 + 8;
    for (int x = 2; x < FIXTURE_SIDE - 2; x++, pixel += 4) {
        assert_int_equal(pixel[1], 0);
        assert_int_equal(pixel[0] > pixel[2], x < 60);
    }
}

TEST(half_the_density_draws_and_shades_as_twice_the_unit_distance_does)
{
    for (int by_gradient = 0; by_gradient < 2; by_gradient++) {
        shearwarp_fixture *s = open_lumps();
        trc_shearwarp_view *view = &s->work.view;
        view->opacity_unit_distance = 2;
        draw_expected(s);
        view->opacity_unit_distance = 1;
        memset(labels, 4, sizeof labels);
        *(by_gradient ? &view->gradient_opacity : &view->label_opacity) =
            (trc_map){(double[]){4, 0.5}, 1};
        draw_labelled(s);
        assert_near(largest_difference(expected, s->pixels), 0, 4);
    }
}

TEST(tissue_that_the_gradient_fades_casts_no_shadow)
{
    shearwarp_fixture *s = open_lumps();
    s->work.view.ambient_occlusion = 0; /* whose 256 rays would make the reference slow */
    s->work.view.gradient_opacity = (trc_map){(double[]){60, 0, 200, 1}, 2};
    draw(s);
    assert_at_least(shearwarp_fixture_compare(s).psnr, 30);
}

/* A renderer that has been through edits must draw what a new one does. */
TEST(shadows_follow_edits_of_labels_and_of_their_opacity)
{
    shearwarp_fixture *s = open_lumps();
    double opacity[] = {1, 0};
    s->work.view.label_opacity = (trc_map){opacity, 1};
    s->work.view.label_colors = (trc_map){(double[]){2, 0, 1, 0}, 1};
    memset(labels, 0, sizeof labels);
    const trc_volume volume = trc_volume_default(labels, TRC_UINT8, s->volume.size);
    const trc_box all = trc_box_of_size(volume.size);
    trc_shearwarp *renderer = NULL;
    assert_int_equal(trc_shearwarp_create(&s->volume, &renderer, NULL), TRC_OK);
    uint64_t seed = 2;
    for (int edit = 0; edit < 16; edit++) {
        trc_box box;
        for (int axis = 0; axis < 3; axis++) {
            box.low[axis] = random_below(&seed, 25);
            box.high[axis] = box.low[axis] + 15;
        }
        TRC_FOR_BOX (at, box)
            labels[trc_box_index(all, at)] = (uint8_t)(edit % 3);
        opacity[1] = edit % 4 == 3 ? uniform(&seed, 0, 0.5) : opacity[1];
        const bool has_labels = edit % 7 < 6;
        assert_int_equal(trc_shearwarp_set_labels(renderer, has_labels ? &volume : NULL, box, NULL),
                         TRC_OK);
        has_labels ? draw_labelled(s) : draw(s);
        memcpy(expected, s->pixels, sizeof expected);
        assert_int_equal(trc_shearwarp_render(renderer, &s->work.view, &s->image, NULL), TRC_OK);
        assert_int_equal(largest_difference(expected, s->pixels), 0);
    }
    trc_shearwarp_destroy(renderer);
}

int main(int argc, char **argv)
{
    if (!use_simd_level(argc, argv))
        return EXIT_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_label_everywhere_draws_as_one_colour_does),
        cmocka_unit_test(a_label_with_no_row_keeps_the_colour_of_its_values),
        cmocka_unit_test(two_labels_meet_in_place_with_no_third_between_them),
        cmocka_unit_test(half_the_density_draws_and_shades_as_twice_the_unit_distance_does),
        cmocka_unit_test(tissue_that_the_gradient_fades_casts_no_shadow),
        cmocka_unit_test(shadows_follow_edits_of_labels_and_of_their_opacity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
