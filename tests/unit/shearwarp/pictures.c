/* Pictures whose right answer is known from a formula. */
#include "unit/unit.h"

static void fill(shearwarp_fixture *s, float value)
{
    for (int i = 0; i < PHANTOM_VOXELS; i++)
        s->voxels[i] = value;
}

static void use_transfer_functions(shearwarp_fixture *s, const double *opacity, int opacities,
                                   const double *color, int colors)
{
    s->work.view.opacity = (trc_map){opacity, opacities};
    s->work.view.color = (trc_map){color, colors};
    s->work.view.shade = false;
}

static const double white[] = {0, 1, 1, 1};

/* Fills the volume so that the values above zero form a ball of `radius`, in world units. */
static void fill_with_ball(shearwarp_fixture *s, double radius)
{
    const int *size = s->volume.size;
    for (int i = 0; i < size[0] * size[1] * size[2]; i++) {
        int row = i / size[0], slice = row / size[1];
        double point[3];
        trc_matrix_apply(&s->volume.index_to_world, (double[]){i % size[0], row % size[1], slice},
                         point);
        s->voxels[i] = (float)(100 * (radius - trc_normalize(point)));
    }
}

TEST(fog_absorbs_by_its_thickness_from_every_side)
{
    const double opacity[] = {0, 0.05};
    shearwarp_fixture *s = shearwarp_fixture_open(41, 41, 11);
    volume_centre(&s->volume, 1, 1, 4);
    use_transfer_functions(s, opacity, 1, white, 1);
    s->work.view.opacity_unit_distance = 2;
    for (int degrees = 0; degrees < 360; degrees += 5) {
        double x = cos(degrees * M_PI / 180), z = sin(degrees * M_PI / 180);
        s->work.view.quality = degrees / 5 % 2;
        shearwarp_fixture_look_from(s, x, 0, z, true);
        draw(s);
        double thickness = 40 / fmax(fabs(x), fabs(z));
        assert_near(shearwarp_fixture_middle_pixel(s)[3], 255 * (1 - pow(0.95, thickness / 2)), 1);
    }
}

TEST(one_voxel_is_one_voxel_thick)
{
    const double opacity[] = {0, 0.6};
    for (int side = 1; side <= 9; side += 8) {
        shearwarp_fixture *s = shearwarp_fixture_open(side, side, 1);
        use_transfer_functions(s, opacity, 1, white, 1);
        shearwarp_fixture_look_from(s, 0, 0, 1, true);
        draw(s);
        assert_near(shearwarp_fixture_middle_pixel(s)[3], 255 * 0.6, 1);
    }
}

TEST(a_peak_narrower_than_a_step_leaves_no_rings)
{
    const double opacity[] = {-5, 0, 0, 1 - 1 / M_E, 5, 0};
    shearwarp_fixture *s = shearwarp_fixture_open(48, 48, 12);
    volume_centre(&s->volume, 1, 1, 4);
    fill_with_ball(s, 19);
    use_transfer_functions(s, opacity, 3, white, 1);
    s->work.view.opacity_unit_distance = 0.2;
    shearwarp_fixture_look_from(s, 1, 1, 0.7, true);
    draw(s);
    /* The ray passes twice through a shell whose extinction integrates to 0.1 * (e - 2) / (e -
     * 1). */
    double expected = 255 * (1 - exp(-2 * 0.1 * (M_E - 2) / (M_E - 1) / 0.2));
    for (int x = -6; x <= 6; x++)
        assert_near(shearwarp_fixture_middle_pixel(s)[4 * x + 3], expected, 4);
}

TEST(brightness_holds_when_the_main_axis_changes)
{
    for (trc_quality quality = 0; quality < 2; quality++) {
        shearwarp_fixture *s = shearwarp_fixture_open(40, 40, 40);
        shearwarp_fixture_fill_with_lumps(s, 2, true);
        s->work.view.quality = quality;
        double sums[2] = {0};
        for (int side = 0; side < 2; side++) {
            shearwarp_fixture_look_from(s, 1, side ? 1.003 : 0.997, 0.3, true);
            draw(s);
            for (int i = 0; i < FIXTURE_BYTES; i += 4)
                sums[side] += s->pixels[i];
        }
        assert_near(sums[0] / sums[1], 1, 0.002);
    }
}

TEST(an_edge_stays_sharp_when_zoomed_in)
{
    const double opacity[] = {0, 0, 0, 1};
    shearwarp_fixture *s = shearwarp_fixture_open(24, 24, 24);
    fill_with_ball(s, 8);
    use_transfer_functions(s, opacity, 2, white, 1);
    s->work.view.opacity_unit_distance = 0.01;
    trc_camera camera = {{8, -50, 20}, {8, 0, 0}, {0, 0, 1}, 30, true, 1};
    workload_aim(&s->work, &s->volume, &camera, 1);
    draw(s);
    const uint8_t *row = shearwarp_fixture_middle_pixel(s) - FIXTURE_SIDE * sizeof(uint16_t);
    int opaque = 0, partial = 0;
    for (int x = 0; x < FIXTURE_SIDE; x++) {
        opaque += row[4 * x + 3] > 245;
        partial += row[4 * x + 3] > 10 && row[4 * x + 3] <= 245;
    }
    assert_near(opaque, FIXTURE_SIDE / 2.0, 3); /* a voxel is 48 pixels wide */
    assert_near(partial, 0, 2);
}

TEST(nearest_sampling_shows_no_label_between_two_others)
{
    const double opacity[] = {0, 0, 1000, 0.5},
                 color[] = {1000, 1, 0, 0, 1001, 0, 1, 0, 1002, 0, 0, 1};
    for (trc_quality quality = 0; quality < 2; quality++) {
        shearwarp_fixture *s = shearwarp_fixture_open(20, 20, 20);
        uint64_t seed = 1;
        for (int i = 0; i < 20 * 20 * 20; i++)
            s->voxels[i] = (float[]){0, 1000, 1002}[random_below(&seed, 3)];
        use_transfer_functions(s, opacity, 2, color, 3);
        s->work.view.nearest = true;
        s->work.view.quality = quality;
        draw_and_keep(s);
        for (int i = 1; i < FIXTURE_BYTES; i += 4)
            assert_int_equal(s->pixels[i], 0);
    }
}

TEST(a_thin_line_in_front_hides_exactly_its_own_pixels)
{
    static float depth[FIXTURE_SIDE * FIXTURE_SIDE];
    for (trc_quality quality = 0; quality < 2; quality++) {
        shearwarp_fixture *s = shearwarp_fixture_open(30, 30, 30);
        fill(s, 200);
        s->work.view.quality = quality;
        const uint8_t *unhidden = draw_and_keep(s);
        for (int i = 0; i < FIXTURE_SIDE * FIXTURE_SIDE; i++)
            depth[i] = i % FIXTURE_SIDE == i / FIXTURE_SIDE ? 0 : 1;
        s->work.view.depth = depth;
        draw(s);
        for (int i = 0; i < FIXTURE_BYTES; i++)
            if (depth[i / 4] == 0)
                assert_int_equal(s->pixels[i], 0);
            else if (i % 4 == 3 && abs(i / 4 / FIXTURE_SIDE - FIXTURE_SIDE / 2) < 20 &&
                     abs(i / 4 % FIXTURE_SIDE - FIXTURE_SIDE / 2) < 20)
                assert_near(s->pixels[i], unhidden[i], 1);
    }
}

TEST(a_surface_inside_fog_has_no_rim)
{
    static float depth[FIXTURE_SIDE * FIXTURE_SIDE];
    const double opacity[] = {0, 0.04}, color[] = {0, 1, 0, 0, 29, 0, 1, 0};
    for (int trial = 0; trial < 4; trial++) {
        shearwarp_fixture *s = shearwarp_fixture_open(30, 30, 30);
        for (int i = 0; i < 30 * 30 * 30; i++)
            s->voxels[i] = (float)(i / 30 % 30);
        use_transfer_functions(s, opacity, 1, color, 2);
        s->work.view.quality = trial % 2;
        s->work.view.blend = trial / 2;
        shearwarp_fixture_look_from(s, 0.2, -1, 0.1, true);
        for (int y = 0; y < FIXTURE_SIDE; y++)
            for (int x = 0; x < FIXTURE_SIDE; x++)
                depth[y * FIXTURE_SIDE + x] = x + y > 95 ? 0.4F : 1;
        s->work.view.depth = depth;
        draw(s);
        for (int x = 30; x < 66; x++) {
            double expected[4];
            cast_ray(&s->volume, &s->work.view, &s->image, x, 48, expected);
            for (int channel = 0; channel < 4; channel++)
                assert_near(s->pixels[4 * (48 * FIXTURE_SIDE + x) + channel],
                            255 * expected[channel], 1.5);
        }
    }
}

TEST(a_voxel_among_missing_data_keeps_its_size)
{
    const double opacity[] = {0, 0.6};
    for (int trial = 0; trial < 4; trial++) {
        shearwarp_fixture *s = shearwarp_fixture_open(5, 5, 5);
        fill(s, NAN);
        s->voxels[62] = 1;
        use_transfer_functions(s, opacity, 1, white, 1);
        s->work.view.quality = trial % 2;
        s->work.view.nearest = trial / 2;
        shearwarp_fixture_look_from(s, 0, 0, 1, true);
        draw(s);
        double sum = 0, pixel = 2 * s->work.camera.parallel_scale / FIXTURE_SIDE;
        for (int i = 3; i < FIXTURE_BYTES; i += 4)
            sum += s->pixels[i] / 255.0 * pixel * pixel;
        assert_near(sum, 0.6, 0.1);
    }
}

TEST(straight_alpha_keeps_the_colour_and_a_background_shows_through)
{
    const double opacity[] = {0, 0.5}, orange[] = {0, 1, 0.5, 0};
    shearwarp_fixture *s = shearwarp_fixture_open(9, 9, 2);
    use_transfer_functions(s, opacity, 1, orange, 1);
    shearwarp_fixture_look_from(s, 0, 0, 1, true);
    s->image.straight_alpha = true;
    draw(s);
    for (int channel = 0; channel < 4; channel++)
        assert_near(shearwarp_fixture_middle_pixel(s)[channel],
                    255 * ((double[]){1, 0.5, 0, 0.5})[channel], 1);
    memcpy(s->work.view.background, (double[]){0, 0, 1, 0.5}, sizeof s->work.view.background);
    draw(s);
    assert_memory_equal(s->pixels, ((uint8_t[]){0, 0, 255, 128}), 4);
    for (int channel = 0; channel < 4; channel++)
        assert_near(shearwarp_fixture_middle_pixel(s)[channel],
                    ((double[]){170, 85, 85, 191})[channel], 1);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fog_absorbs_by_its_thickness_from_every_side),
        cmocka_unit_test(one_voxel_is_one_voxel_thick),
        cmocka_unit_test(a_peak_narrower_than_a_step_leaves_no_rings),
        cmocka_unit_test(brightness_holds_when_the_main_axis_changes),
        cmocka_unit_test(an_edge_stays_sharp_when_zoomed_in),
        cmocka_unit_test(nearest_sampling_shows_no_label_between_two_others),
        cmocka_unit_test(a_thin_line_in_front_hides_exactly_its_own_pixels),
        cmocka_unit_test(a_surface_inside_fog_has_no_rim),
        cmocka_unit_test(a_voxel_among_missing_data_keeps_its_size),
        cmocka_unit_test(straight_alpha_keeps_the_colour_and_a_background_shows_through),
    };
    return use_simd_level(argc, argv) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
