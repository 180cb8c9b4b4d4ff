/* Compares real scans with the ray caster, with two sets of transfer functions.
 *   test_shearwarp_scans SCAN [CAMERAS] */
#include "unit/unit.h"

enum { SIDE = 512 };

static scan tested_scan;
static int cameras;

static void check_quality(trc_quality quality, bool stretched, double least)
{
    static uint8_t pixels[4 * SIDE * SIDE];
    trc_image image = {pixels, SIDE, SIDE, false};
    trc_shearwarp *renderer = NULL;
    assert_int_equal(trc_shearwarp_create(&tested_scan.volume, &renderer, NULL), TRC_OK);
    double worst[MAP_KINDS];
    for (map_kind kind = 0; kind < MAP_KINDS; kind++) {
        workload work;
        workload_init(&work, &tested_scan, kind, stretched, quality);
        uint64_t seed = 2027;
        worst[kind] = INFINITY;
        for (int i = 0; i < cameras; i++) {
            double direction[3];
            random_direction(&seed, direction);
            trc_camera camera = camera_towards(&tested_scan.volume, direction, i % 2);
            if (i / 2 % 2)
                random_direction(&seed, camera.view_up);
            workload_aim(&work, &tested_scan.volume, &camera, 1);
            assert_int_equal(trc_shearwarp_render(renderer, &work.view, &image, NULL), TRC_OK);
            agreement found = compare_with_ray_caster(&tested_scan.volume, &work.view, &image, 5);
            assert_at_least(found.covered, 0.005);
            worst[kind] = fmin(worst[kind], found.psnr);
        }
        print_message("%s, %s: at worst %.1f dB\n", tested_scan.name, map_names[kind], worst[kind]);
    }
    trc_shearwarp_destroy(renderer);
    assert_at_least(fmin(worst[MAP_BONE], worst[MAP_TISSUE]), least);
}

TEST(still_reaches_32_decibels)
{
    check_quality(TRC_QUALITY_STILL, false, 32);
}

TEST(interactive_reaches_24_decibels)
{
    check_quality(TRC_QUALITY_INTERACTIVE, false, 24);
}

/* On an 8-bit scan, the benchmark's functions turn opaque within a few grey levels. Edges are then
 * harder than one ray to a pixel can follow. On the head CT they are the functions above. */
TEST(the_benchmarks_steeper_functions_reach_27_and_20_decibels)
{
    check_quality(TRC_QUALITY_STILL, true, 27);
    check_quality(TRC_QUALITY_INTERACTIVE, true, 20);
}

int main(int argc, char **argv)
{
    int number = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0;
    if (!scan_open(number, &tested_scan))
        return EXIT_SKIPPED;
    /* The head CT gets more cameras, because its thin head rest is hard to draw. */
    cameras = argc > 2 ? (int)strtol(argv[2], NULL, 10) : number == 0 ? 30 : 4;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(still_reaches_32_decibels),
        cmocka_unit_test(interactive_reaches_24_decibels),
    };
    const struct CMUnitTest steeper[] = {
        cmocka_unit_test(the_benchmarks_steeper_functions_reach_27_and_20_decibels)};
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    failures += number == 0 ? 0 : cmocka_run_group_tests(steeper, NULL, NULL);
    scan_close(&tested_scan);
    return failures;
}
