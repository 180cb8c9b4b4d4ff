/* Checks the region that a seed point finds against ellipses of known size. */
#include "contour/contour.h"
#include "unit/unit.h"

enum { SIDE = 90 };

static float voxels[3 * SIDE * SIDE];

/* Draws a blurred, noisy ellipse with semi-axes `a` and `b` on the middle slice. A twin lies beside
 * it, which the region must leave out. */
static trc_volume draw_ellipses(int axis, double a, double b, double inside, uint64_t *seed)
{
    int size[3] = {SIDE, SIDE, SIDE};
    size[axis] = 3;
    TRC_FOR_BOX (at, trc_box_of_size(size)) {
        double x = at[axis == 0] % 45 - 22.3, y = at[axis == 2 ? 1 : 2] - 40.6;
        double depth = (1 - hypot(x / a, y / b)) * sqrt(a * b);
        voxels[trc_box_index(trc_box_of_size(size), at)] =
            (float)(20 + (at[axis] == 1) * inside * (0.5 + 0.5 * tanh(depth * 1.2)) +
                    uniform(seed, -2, 2));
    }
    trc_volume volume = trc_volume_default(voxels, TRC_FLOAT32, size);
    for (int i = 0; i < 3; i++)
        volume.index_to_world.m[i][i] = i ? 0.5 : -0.5;
    return volume;
}

TEST(a_click_finds_an_ellipse_to_two_percent)
{
    uint64_t seed = 1;
    trc_contourer *contourer = NULL;
    assert_int_equal(trc_contourer_create(&contourer, NULL), TRC_OK);
    for (int round = 0; round < 60; round++) {
        double a = uniform(&seed, 10, 17), b = uniform(&seed, 10, 25),
               inside = round % 2 ? 100 : -100;
        int axis = round % 3;
        trc_volume volume = draw_ellipses(axis, a, b, inside, &seed);
        trc_contour_request request = trc_contour_request_default(&volume);
        request.mode = TRC_CONTOUR_REGION;
        request.axis = axis;
        double index[3];
        index[axis] = 1.3, index[axis == 0] = uniform(&seed, 19, 26), index[axis == 2 ? 1 : 2] = 40;
        trc_matrix_apply(&volume.index_to_world, index, request.seed);
        if (round % 4 > 1)
            request.window[0] = -150, request.window[1] = 190, request.tolerance = 0.1;
        trc_contour_summary summary;
        assert_int_equal(trc_contourer_run(contourer, &request, &summary, NULL), TRC_OK);
        assert_int_equal(summary.region_count, 1);
        const trc_region *found = summary.regions;
        assert_true(found->slice == 1 && found->holes == 0);
        assert_near(found->area / (M_PI * a * b / 4), 1, 0.02);
        assert_near(found->diameter / fmax(a, b), 1, 0.01);
        /* The blurred rim pulls the mean about 4.5% of the way towards the background. */
        assert_near(found->mean, 20 + 0.955 * inside, 3);
        request.seed[axis] = 99;
        assert_int_equal(trc_contourer_run(contourer, &request, &summary, NULL), TRC_INVALID);
    }
    trc_contourer_destroy(contourer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_click_finds_an_ellipse_to_two_percent)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
