/* Compares shadows and occlusion with the ray caster's, on a CT that test_clinical.py pipes in.
 *   test_shearwarp_real_shadows NAME SIZE_X _Y _Z SPACING_X _Y _Z LEAST_DB <int16 voxels */
#include "unit/unit.h"

#include <stdio.h>

enum { SIDE = 512 };
static scan tested_scan;
static double least_psnr;

/* A lamp stands 40 degrees above the camera, and a dim light shines from it. */
TEST(shadows_and_occlusion_agree_with_the_ray_caster)
{
    static uint8_t pixels[4 * SIDE * SIDE];
    trc_image image = {pixels, SIDE, SIDE, false};
    trc_shearwarp *renderer = NULL;
    assert_int_equal(trc_shearwarp_create(&tested_scan.volume, &renderer, NULL), TRC_OK);
    double worst = INFINITY;
    for (int i = 0; i < 4; i++) {
        workload work;
        workload_init(&work, &tested_scan, i % 2, false, TRC_QUALITY_STILL);
        const double direction[3] = {i < 2 ? 0.45 : -0.9, i < 2 ? 0.87 : 0.4, 0.2};
        trc_camera camera = camera_towards(&tested_scan.volume, direction, false);
        workload_aim(&work, &tested_scan.volume, &camera, 1);
        trc_light lights[2] = {work.headlight, work.headlight};
        lights[0].intensity = 0.3;
        lights[1].position[2] += 0.84 * hypot(camera.position[0], camera.position[1]);
        lights[1].positional = i < 2;
        lights[1].cone_angle = 180;
        work.view.lights = lights;
        work.view.light_count = 2;
        work.view.shadows = true;
        work.view.ambient_occlusion = 0.7;
        work.view.occlusion_distance = 18;
        assert_int_equal(trc_shearwarp_render(renderer, &work.view, &image, NULL), TRC_OK);
        /* The reference would take minutes in the translucent tissue of a large scan. */
        const bool is_large = trc_box_count(trc_box_of_size(tested_scan.volume.size)) > 64 << 20;
        const int stride = i % 2 && is_large ? 41 : 17;
        double psnr = compare_with_ray_caster(&tested_scan.volume, &work.view, &image, stride).psnr;
        print_message("%s, %s, with shadows: %.1f dB\n", tested_scan.name, map_names[i % 2], psnr);
        worst = fmin(worst, psnr);
    }
    trc_shearwarp_destroy(renderer);
    assert_at_least(worst, least_psnr);
}

int main(int argc, char **argv)
{
    double numbers[7] = {0};
    for (int i = 0; i < 7 && i + 2 < argc; i++)
        numbers[i] = strtod(argv[i + 2], NULL);
    least_psnr = numbers[6];
    const int size[3] = {(int)numbers[0], (int)numbers[1], (int)numbers[2]};
    const size_t count = trc_box_count(trc_box_of_size(size));
    int16_t *voxels = calloc(count + 1, sizeof *voxels);
    tested_scan = (scan){argv[1], trc_volume_default(voxels, TRC_INT16, size), 1, -1024, 3071};
    volume_centre(&tested_scan.volume, numbers[3], numbers[4], numbers[5]);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shadows_and_occlusion_agree_with_the_ray_caster)};
    int failures = fread(voxels, sizeof *voxels, count, stdin) != count ||
                   cmocka_run_group_tests(tests, NULL, NULL);
    free(voxels);
    return failures;
}
