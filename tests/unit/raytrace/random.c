/* Compares pictures of random scenes with the reference ray tracer's, and with each other. */
#include "unit/raytrace/tracing.h"

#include <omp.h>

/* Two pixels may differ, because a ray that grazes a shape can go either way in single
 * precision. */
static void check_against_reference(raytrace_fixture *fixture)
{
    trace(fixture);
    trc_ray_counts counts = {0};
    int wrong = 0;
    for (int y = 0; y < fixture->image.height; y++)
        for (int x = 0; x < fixture->image.width; x++)
            wrong += reference_difference(fixture, x, y, &counts) > 1.5;
    assert_near(wrong, 0, 2);
    assert_at_least(counts.eye_hits, 20);
    if (fixture->view.sampling == TRC_SAMPLE_CENTER)
        assert_near(fixture->counts.eye_hits, counts.eye_hits, 1.5);
}

TEST(the_bvh_finds_what_brute_force_does)
{
    for (int seed = 0; seed < 24; seed++) {
        raytrace_fixture fixture;
        int kinds = seed < 4 ? 1 << seed : seed % 15 + 1 + (seed % 3 ? 0 : WITH_PLANE);
        open_random_scene(&fixture, (random_scene){seed, kinds, 1 + seed * seed / 2, 32, 1, 0});
        fixture.view.sampling = seed % 6 == 1 ? TRC_SAMPLE_SPD : TRC_SAMPLE_CENTER;
        fixture.view.fresnel = seed % 4 == 1;
        fixture.view.max_depth = 1 + (seed + 4) % 7;
        fixture.camera.parallel = seed % 5 == 2 && !(kinds & WITH_PLANE);
        fixture.camera.parallel_scale = 1.5;
        must(&fixture, raytrace_fixture_resize(&fixture, 37 + seed, 35));
        check_against_reference(&fixture);
        raytrace_fixture_close(&fixture);
    }
}

TEST(glass_blended_over_the_opaque_surfaces_gives_the_whole_picture)
{
    static uint8_t pictures[3][4 * 40 * 40];
    int through_glass = 0;
    for (int seed = 0; seed < 12; seed++) {
        raytrace_fixture fixture;
        open_random_scene(&fixture, (random_scene){seed, WITH_EVERYTHING, 30, 40, 1, 0});
        must(&fixture, raytrace_fixture_resize(&fixture, 40, 40));
        fixture.view.sampling = TRC_SAMPLE_CENTER;
        fixture.view.fresnel = seed % 2;
        fixture.view.background[3] = 0;
        fixture.image.straight_alpha = false;
        for (fixture.view.surfaces = 0; fixture.view.surfaces < 3; fixture.view.surfaces++) {
            trace(&fixture);
            memcpy(pictures[fixture.view.surfaces], fixture.image.rgba, sizeof *pictures);
        }
        const uint8_t *glass = pictures[TRC_SURFACES_TRANSLUCENT];
        int wrong = 0;
        for (size_t i = 0; i < sizeof *pictures; i++) {
            double blended =
                glass[i] + (1 - glass[i | 3] / 255.0) * pictures[TRC_SURFACES_OPAQUE][i];
            wrong += fabs(fmin(blended, 255) - pictures[TRC_SURFACES_ALL][i]) > 3;
            through_glass += glass[i] > 0;
        }
        /* A few bytes differ where an opaque surface is brighter than white: its own picture clips
         * it before the glass dims it. */
        assert_near(wrong, 0, 0.005 * sizeof *pictures);
        raytrace_fixture_close(&fixture);
    }
    assert_at_least(through_glass, 1000);
}

TEST(coherent_rays_traversed_as_beams_find_the_same)
{
    for (int seed = 0; seed < 6; seed++) {
        raytrace_fixture fixture;
        open_random_scene(&fixture, (random_scene){seed, WITH_EVERYTHING, 150, 70, 1, 0});
        fixture.view.sampling = TRC_SAMPLE_CENTER;
        fixture.camera.view_angle = 3;
        must(&fixture, raytrace_fixture_resize(&fixture, 70, 40));
        check_against_reference(&fixture);
        raytrace_fixture_close(&fixture);
    }
}

/* Counts the pixels that differ by more than rounding. */
static int count_differing_pixels(const raytrace_fixture *a, const raytrace_fixture *b)
{
    int count = 0;
    for (size_t pixel = 0; pixel < pixel_count(a); pixel++) {
        bool differs = false;
        for (size_t byte = 4 * pixel; byte < 4 * pixel + 4; byte++)
            differs |= abs(a->image.rgba[byte] - b->image.rgba[byte]) > 1;
        count += differs;
    }
    return count;
}

TEST(scale_and_distance_from_the_origin_change_nothing)
{
    const double transforms[][2] = {{1e-15, 0}, {1e-4, 0}, {3e5, 0},
                                    {1e15, 0},  {1, 1e7},  {1e-3, -4e5}};
    raytrace_fixture plain, moved;
    open_random_scene(&plain, (random_scene){5, WITH_EVERYTHING, 200, 96, 1, 0});
    trace(&plain);
    for (size_t i = 0; i < sizeof transforms / sizeof *transforms; i++) {
        open_random_scene(&moved, (random_scene){5, WITH_EVERYTHING, 200, 96, transforms[i][0],
                                                 transforms[i][1]});
        trace(&moved);
        assert_at_least(picture_psnr(plain.image.rgba, moved.image.rgba, pixel_count(&plain)), 50);
        /* Two grazing rays may go the other way, and each is a corner of four pixels. */
        assert_near(count_differing_pixels(&plain, &moved), 0, 8);
        raytrace_fixture_close(&moved);
    }
    raytrace_fixture_close(&plain);
}

TEST(any_number_of_threads_gives_the_same_bytes)
{
    raytrace_fixture fixtures[2];
    int usual = omp_get_max_threads();
    for (int i = 0; i < 2; i++) {
        omp_set_num_threads(i ? 5 : 1);
        open_random_scene(&fixtures[i], (random_scene){9, WITH_EVERYTHING, 6000, 150, 1, 0});
        fixtures[i].view.sampling = TRC_SAMPLE_ADAPTIVE;
        trace(&fixtures[i]);
    }
    omp_set_num_threads(usual);
    assert_memory_equal(fixtures[0].image.rgba, fixtures[1].image.rgba, 4 * pixel_count(fixtures));
    assert_memory_equal(&fixtures[0].counts, &fixtures[1].counts, sizeof(trc_ray_counts));
    raytrace_fixture_close(&fixtures[0]);
    raytrace_fixture_close(&fixtures[1]);
}

TEST(adaptive_sampling_comes_near_sixty_four_rays_a_pixel)
{
    enum { SIDE = 64, FINER = 8 };
    raytrace_fixture fixture;
    static uint8_t expected[SIDE][SIDE][4];
    open_random_scene(&fixture, (random_scene){3, WITH_EVERYTHING, 30, SIDE * FINER, 1, 0});
    fixture.view.sampling = TRC_SAMPLE_CENTER;
    trace(&fixture);
    for (int i = 0; i < SIDE * SIDE * 4; i++) {
        int x = i / 4 % SIDE, y = i / 4 / SIDE, sum = FINER * FINER / 2;
        for (int ray = 0; ray < FINER * FINER; ray++)
            sum += pixel_at(&fixture, x * FINER + ray % FINER, y * FINER + ray / FINER)[i % 4];
        expected[y][x][i % 4] = (uint8_t)(sum / (FINER * FINER));
    }
    must(&fixture, raytrace_fixture_resize(&fixture, SIDE, SIDE));
    trace(&fixture);
    double plain = picture_psnr(fixture.image.rgba, expected[0][0], pixel_count(&fixture));
    fixture.view.sampling = TRC_SAMPLE_ADAPTIVE;
    trace(&fixture);
    assert_at_least(picture_psnr(fixture.image.rgba, expected[0][0], pixel_count(&fixture)),
                    fmax(plain + 10, 42));
    raytrace_fixture_close(&fixture);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bvh_finds_what_brute_force_does),
        cmocka_unit_test(glass_blended_over_the_opaque_surfaces_gives_the_whole_picture),
        cmocka_unit_test(coherent_rays_traversed_as_beams_find_the_same),
        cmocka_unit_test(scale_and_distance_from_the_origin_change_nothing),
        cmocka_unit_test(any_number_of_threads_gives_the_same_bytes),
        cmocka_unit_test(adaptive_sampling_comes_near_sixty_four_rays_a_pixel),
    };
    return use_simd_level(argc, argv) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
