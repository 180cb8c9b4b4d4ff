/* Checks the contours of shapes whose answers are known, and that bad requests are refused. */
#include "unit/contour/contouring.h"

#include <float.h>

TEST(each_of_the_sixteen_cases_and_both_saddles_has_its_area)
{
    const double by_corners[] = {0, 0.125, 0.5, 0.875, 1};
    for (int corners = 0; corners < 32; corners++) {
        contour_fixture s;
        contour_fixture_open(&s, 2, 2, 1);
        s.values[0] = corners < 16 ? 0.4999999 : 0.5000001;
        for (int i = 0; i < 4; i++)
            s.samples[i] = corners >> i & 1;
        int count = __builtin_popcount(corners & 15);
        bool saddle = (corners & 15) == 6 || (corners & 15) == 9;
        double area = saddle ? (corners < 16 ? 0.75 : 0.25) : by_corners[count];
        for (int measure = 0; measure < 2; measure++) {
            s.request.measure = s.request.join_lines = measure;
            s.request.mode = TRC_CONTOUR_LINES;
            run(&s);
            assert_int_equal(s.out.cell_count, saddle ? 2 : count % 4 > 0);
            s.request.mode = TRC_CONTOUR_FILLED;
            run(&s);
            assert_near(contour_fixture_area(&s, s.values[0]), area, 1e-6);
        }
        assert_int_equal(s.summary.region_count, (count > 0) + (saddle && corners >= 16));
        contour_fixture_close(&s);
    }
}

/* Fills each slice across `axis` with `profile` of the distance from the slice's middle. */
static void fill_cone(contour_fixture *s, int axis, double (*profile)(double))
{
    const int *size = s->request.volume.size;
    for (int i = 0; i < size[0] * size[1] * size[2]; i++) {
        double at[3] = {i % size[0], i / size[0] % size[1], floor((double)i / size[0] / size[1])};
        for (int k = 0; k < 3; k++)
            at[k] = k == axis ? 0 : at[k] - (size[k] - 1) / 2.0;
        s->samples[i] = profile(sqrt(trc_dot(at, at)));
    }
}

static double negate(double x)
{
    return -x;
}

TEST(area_and_length_converge_on_circles)
{
    for (int radius = 5; radius <= 320; radius *= 4) {
        contour_fixture s;
        contour_fixture_open(&s, 2 * radius + 5, 2 * radius + 3, 1);
        fill_cone(&s, 2, negate);
        s.values[0] = -radius;
        run(&s);
        check_points(&s);
        const trc_region *disc = s.summary.regions;
        assert_true(s.out.cell_count == 1 && s.summary.region_count == 1);
        assert_near(contour_fixture_area(&s, -radius), M_PI * radius * radius, 0.8);
        assert_near(disc->area, contour_fixture_area(&s, -radius), 1e-6);
        assert_near(disc->perimeter, 2 * M_PI * radius, 0.7 / radius);
        assert_near(disc->diameter, 2 * radius, 1e-6);
        assert_near(disc->centroid[0], radius + 2, 1e-6);
        assert_near(disc->mean, -2.0 / 3 * radius, 0.1);
        contour_fixture_close(&s);
    }
}

TEST(the_diameter_of_a_round_region_is_that_of_all_pairs)
{
    uint64_t seed = 1;
    for (int round = 0; round < 8; round++) {
        contour_fixture s;
        contour_fixture_open(&s, 400, 400, 1);
        double x = uniform(&seed, 190, 210), y = uniform(&seed, 190, 210), most = 0;
        for (int i = 0; i < 400 * 400; i++) {
            double angle = atan2(floor(i / 400.0) - y, i % 400 - x);
            s.samples[i] =
                170 + round * cos(3 * angle + x) - hypot(floor(i / 400.0) - y, i % 400 - x);
        }
        run(&s);
        for (double(*a)[3] = s.out.points; a < s.out.points + s.out.point_count; a++)
            for (double(*b)[3] = s.out.points; b < a; b++)
                most = fmax(most, pow((*a)[0] - (*b)[0], 2) + pow((*a)[1] - (*b)[1], 2));
        assert_near(s.summary.regions->diameter, sqrt(most), 1e-9);
        contour_fixture_close(&s);
    }
}

static double ripples(double x)
{
    return x < 275 ? cos(x * M_PI / 50) : -1;
}

TEST(islands_in_holes_are_regions_of_their_own)
{
    contour_fixture s;
    contour_fixture_open(&s, 600, 600, 1);
    fill_cone(&s, 2, ripples);
    s.values[0] = 0;
    run(&s);
    assert_int_equal(s.out.cell_count, 5);
    assert_int_equal(s.summary.region_count, 3);
    for (int i = 0; i < 3; i++) {
        const trc_region *region = &s.summary.regions[i];
        double outer = region->diameter / 2, inner = fmax(outer - 50, 0);
        assert_near(fmod(outer, 100), 25, 1e-3);
        assert_int_equal(region->holes, inner > 0);
        assert_near(region->area, M_PI * (outer * outer - inner * inner), 1);
    }
    s.samples[300 * 600 + 300] = s.samples[300 * 600 + 310] = NAN;
    run(&s);
    assert_int_equal(s.out.cell_count, 5);
    int holes = 0;
    for (int i = 0; i < 3; i++)
        holes += s.summary.regions[i].holes;
    assert_int_equal(holes, 4);
    contour_fixture_close(&s);
}

/* Checks three discs of radius 8, on every second slice of a grid whose voxels have the world
 * vectors `edges`. */
static void check_disc(const contour_fixture *s, int axis, const double edges[3][3],
                       const double centre[3])
{
    double normal[3], twice[3] = {0}, part[3];
    trc_cross(edges[(axis + 1) % 3], edges[(axis + 2) % 3], normal);
    double area = M_PI * 64 * trc_normalize(normal), side = trc_dot(normal, edges[axis]);
    const trc_contours *out = &s->out;
    for (size_t cell = 0; cell < out->cell_count; cell++)
        for (int i = out->offsets[cell], end = out->offsets[cell + 1]; i < end; i++) {
            int next = i + 1 < end                            ? i + 1
                       : s->request.mode == TRC_CONTOUR_LINES ? i
                                                              : out->offsets[cell];
            trc_cross(out->points[out->corners[i]], out->points[out->corners[next]], part);
            for (int k = 0; k < 3; k++)
                twice[k] += part[k];
        }
    assert_near(trc_dot(twice, normal) / 2, 3 * copysign(area, side), 0.015 * area);
    assert_int_equal(s->summary.region_count, 3);
    assert_true(s->summary.regions[1].slice == 5 && out->slices[0] == 3);
    assert_near(s->summary.volumes[0], 3 * area * 2 * fabs(side), 0.03 * area * fabs(side));
    for (int k = 0; k < 3; k++)
        assert_near(s->summary.regions[1].centroid[k], centre[k], 1e-6);
}

TEST(slices_along_any_axis_of_any_grid_lie_in_the_world_and_turn_the_same_way)
{
    uint64_t seed = 1;
    for (int round = 0; round < 36; round++) {
        contour_fixture s;
        contour_fixture_open(&s, 21, 21, 21);
        int axis = s.request.axis = round % 3;
        fill_cone(&s, axis, negate);
        s.values[0] = -8;
        double edges[3][3], centre[3];
        for (int i = 0; i < 12; i++)
            s.request.volume.index_to_world.m[i / 4][i % 4] = uniform(&seed, -2, 2);
        for (int i = 0; i < 9; i++)
            edges[i / 3][i % 3] = s.request.volume.index_to_world.m[i % 3][i / 3];
        trc_matrix_apply(&s.request.volume.index_to_world, (double[]){10, 10, 10}, centre);
        s.request.numbers[axis] = -5;
        s.request.first = 3, s.request.last = 8, s.request.step = 2;
        s.request.mode = round / 3 % 3 == 2 ? TRC_CONTOUR_FILLED : TRC_CONTOUR_LINES;
        s.request.join_lines = round / 3 % 3;
        run(&s);
        check_points(&s);
        check_disc(&s, axis, (const double(*)[3])edges, centre);
        contour_fixture_close(&s);
    }
}

TEST(every_scalar_type_gives_the_same)
{
    contour_fixture s;
    contour_fixture_open(&s, 70, 9, 1);
    uint64_t seed = 1;
    for (int i = 0; i < 630; i++)
        s.samples[i] = random_below(&seed, 100);
    s.values[0] = 50;
    for (trc_scalar_type type = TRC_INT8; type <= TRC_FLOAT64; type++) {
        static double stored[2 * 630];
        for (size_t i = 0; i < 630; i++)
            trc_store_scalar(type, s.samples[i],
                             (char *)stored + (2 * i + 1) * trc_scalar_size(type));
        s.request.volume.voxels = stored, s.request.volume.type = type;
        s.request.volume.components = 2, s.request.volume.component = 1;
        run(&s);
        assert_near(contour_fixture_region_area(&s, 50), slow_area_above(&s, 50), 2e-6);
    }
    contour_fixture_close(&s);
}

TEST(samples_that_are_infinite_or_a_rounding_error_away_make_no_duplicates)
{
    const double odd[] = {INFINITY,        -INFINITY, DBL_MAX, -DBL_MAX, 1 + DBL_EPSILON,
                          1 - DBL_EPSILON, 1,         0,       3};
    uint64_t seed = 1;
    for (int round = 0; round < 60; round++) {
        contour_fixture s;
        contour_fixture_open(&s, 20, 20, 1);
        for (int i = 0; i < 400; i++)
            s.samples[i] = odd[random_below(&seed, 9)];
        memcpy(s.values, (double[]){1, 1 + DBL_EPSILON, 2}, sizeof(double[3]));
        s.request.value_count = 3;
        s.request.mode = round % 4;
        run(&s);
        check_points(&s);
        assert_true(s.out.point_count > 0 &&
                    trc_all_finite(s.out.points[0], 3 * s.out.point_count));
        if (s.request.mode)
            assert_near(contour_fixture_region_area(&s, 1), contour_fixture_area(&s, 1), 1e-9);
        contour_fixture_close(&s);
    }
}

TEST(whole_cells_merge_and_thin_inputs_give_nothing)
{
    contour_fixture s;
    contour_fixture_open(&s, 200, 150, 1);
    s.request.mode = TRC_CONTOUR_FILLED;
    s.values[0] = 0;
    run(&s);
    assert_true(s.out.cell_count == 2 && s.out.point_count == 4);
    for (s.request.volume.size[0] = 1; s.request.volume.size[1]; s.request.volume.size[1] /= 100) {
        run(&s);
        assert_true(s.out.cell_count == 0 && s.summary.region_count == 0);
    }
    contour_fixture_close(&s);
}

static bool stop(__attribute__((unused)) void *context, __attribute__((unused)) double fraction)
{
    return false;
}

static void check_refusal(contour_fixture *s, const char *words)
{
    assert_int_not_equal(contour_fixture_run(s), TRC_OK);
    if (!strstr(s->error.message, words))
        fail_msg("\"%s\" lacks \"%s\"", s->error.message, words);
    contour_fixture_close(s);
}

#define assert_refused(edit, words)                                                                \
    (contour_fixture_open(&s, 4, 4, 4), edit, check_refusal(&s, words))

TEST(bad_requests_are_refused_with_the_cause)
{
    contour_fixture s;
    assert_refused(s.values[0] = NAN, "Value 1 is NaN");
    assert_refused(s.request.value_count = TRC_MAX_CONTOUR_VALUES + 1, "limit");
    assert_refused(s.request.mode = TRC_CONTOUR_BANDS, "at least two");
    assert_refused(s.request.step = 0, "step");
    assert_refused(s.request.first = 4, "Choose from 0 to 3");
    assert_refused(s.request.axis = 3, "no axis");
    assert_refused(s.request.volume.size[0] = TRC_MAX_SLICE_SIDE + 1, "limit");
    assert_refused(s.request.progress.report = stop, "Aborted");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_of_the_sixteen_cases_and_both_saddles_has_its_area),
        cmocka_unit_test(area_and_length_converge_on_circles),
        cmocka_unit_test(the_diameter_of_a_round_region_is_that_of_all_pairs),
        cmocka_unit_test(islands_in_holes_are_regions_of_their_own),
        cmocka_unit_test(slices_along_any_axis_of_any_grid_lie_in_the_world_and_turn_the_same_way),
        cmocka_unit_test(every_scalar_type_gives_the_same),
        cmocka_unit_test(samples_that_are_infinite_or_a_rounding_error_away_make_no_duplicates),
        cmocka_unit_test(whole_cells_merge_and_thin_inputs_give_nothing),
        cmocka_unit_test(bad_requests_are_refused_with_the_cause),
    };
    return use_simd_level(argc, argv) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
