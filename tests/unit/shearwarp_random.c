/* Seeded random scenes, with every feature in any combination, against the ray caster. */
#include "fixtures/random_volumes.h"
#include "unit/unit.h"

TEST(random_scenes_match_the_ray_caster)
{
    enum { SCENES = 150 };
    double mean = 0, covered = 0;
    for (uint64_t scene = 1; scene <= SCENES; scene++) {
        shearwarp_fixture *s = random_volume_scene(scene * 0x9e3779b97f4a7c15U);
        draw(s);
        agreement found = shearwarp_fixture_compare(s);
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

/* This test mainly gives the sanitizers a chance to find overflows and stray accesses. */
TEST(absurd_settings_give_a_picture_or_a_message)
{
    int drawn = 0;
    for (uint64_t trial = 1; trial <= 1500; trial++) {
        uint64_t seed = trial * 0x9e3779b97f4a7c15U;
        shearwarp_fixture *s =
            shearwarp_fixture_open(1 + random_below(&seed, 9), 1 + random_below(&seed, 9), 5);
        shearwarp_fixture_fill_with_lumps(s, seed, one_in(&seed, 2));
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
        trc_status status = shearwarp_fixture_render(s);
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
