/* Checks picking: finding the surface under a ray, and tracing a deformed point back to the
 * scan. */
#include "base/sight.h"
#include "unit/chainmail/operating.h"

static double step_at_zero(__attribute__((unused)) void *context, double value)
{
    return value > -500;
}

static const trc_look SOLID = {step_at_zero, NULL, 1, {{-1e9, -1e9, -1e9}, {1e9, 1e9, 1e9}}};

TEST(a_ray_stops_at_the_surface_of_a_ball)
{
    uint64_t seed = 1;
    patient *ball = patient_open(40, 40, 40);
    TRC_FOR_BOX (at, trc_box_of_size(ball->scan.size))
        *patient_voxel(ball, at) =
            (float)(-500 + 300 * (15 - hypot(hypot(at[0] - 20, at[1] - 20), at[2] - 20)));
    for (int round = 0; round < 100; round++) {
        double way[3], side[3], near[3], far[3], seen[3], miss = uniform(&seed, 0, 19);
        random_direction(&seed, way);
        trc_cross(way, (double[]){0.3, 0.5, 0.7}, side);
        trc_normalize(side);
        for (int i = 0; i < 3; i++) {
            near[i] = 20 + miss * side[i] - 99 * way[i];
            far[i] = near[i] + 500 * way[i];
        }
        bool hit = trc_volume_sight(&ball->scan, &SOLID, near, far, seen);
        assert_true(fabs(miss - 15) < 0.2 || hit == (miss < 15));
        if (miss < 14)
            assert_near(trc_dot(seen, way) - trc_dot(near, way), 99 - sqrt(225 - miss * miss) + 0.2,
                        0.35);
    }
}

/* Each voxel's value is ten times the x at which it started. */
TEST(moved_tissue_is_traced_back_to_where_it_lay)
{
    patient *bar = patient_open(40, 12, 12);
    TRC_FOR_BOX (at, trc_box_of_size(bar->scan.size))
        *patient_voxel(bar, at) = (float)(10 * at[0]);
    chainmail_fixture fixture;
    chainmail_fixture_open(&fixture, &bar->scan);
    set_stride(&fixture, 2);
    add_tissue(&fixture, -500, 0.4);
    cut_across(&fixture, (double[]){12.6, 6, 6}, 0, 0);
    fixture.pins[fixture.setup.pin_count++] = (trc_ball){{2, 6, 6}, 3};
    add_pull(&fixture, (trc_pull){{38, 6, 6}, {13, 0, 0}, 3});
    update(&fixture);
    int moved = 0;
    for (int x = 0; x < 50; x++) {
        double value = chainmail_fixture_value(&fixture, 0, (int[]){x, 6, 5});
        trc_origin origin = trc_chainmail_trace_back(fixture.model, (double[]){x, 6, 5});
        if (value < 0 || fabs(value - 126) < 25)
            continue;
        /* The resampler rounds a source to 1/128 of a voxel. */
        assert_near(origin.rest[0], value / 10, 0.01);
        assert_true(x > 4 ? x < 7 || !origin.pinned : origin.pinned);
        moved += x - origin.rest[0] > 2;
    }
    assert_at_least(moved, 20);

    trc_marks marks = {0};
    assert_int_equal(trc_chainmail_mark(fixture.model, &fixture.setup, &marks, NULL), TRC_OK);
    double sum = 0, count = 0;
    for (size_t i = 0; i < marks.points.count; i++)
        if (((uint8_t(*)[3])marks.colors.items)[i][1] == 200)
            sum += ((float(*)[3])marks.points.items)[i][0], count++;
    assert_near(sum / count, 38 + 13, 0.01);
    trc_marks_free(&marks);
    chainmail_fixture_close(&fixture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ray_stops_at_the_surface_of_a_ball),
        cmocka_unit_test(moved_tissue_is_traced_back_to_where_it_lay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
