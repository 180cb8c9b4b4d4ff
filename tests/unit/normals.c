/* Compares computed normals and volumes with those of an exact ellipsoid. */
#include "lighting/normals.h"
#include "unit/unit.h"

enum { RINGS = 60, AROUND = 120, POINTS = (RINGS + 1) * AROUND, FACES = RINGS * AROUND };

static double positions[POINTS][3];
static int32_t offsets[FACES + 1], corners[FACES][4];
static float normals[POINTS][3];

/* Returns an ellipsoid made of quads. Those at the poles have two corners in one place. */
static trc_polygons ellipsoid(const double centre[3], const double radii[3], bool inwards)
{
    for (int i = 0; i < POINTS; i++) {
        int ring = i / AROUND;
        double down = M_PI * ring / RINGS, round = 2 * M_PI * (i % AROUND) / AROUND;
        const double unit[3] = {sin(down) * cos(round), sin(down) * sin(round), cos(down)};
        for (int axis = 0; axis < 3; axis++)
            positions[i][axis] = centre[axis] + radii[axis] * unit[axis];
    }
    for (int i = 0; i < FACES; i++) {
        int next = i / AROUND * AROUND + (i + 1) % AROUND;
        const int quad[4] = {i, i + AROUND, next + AROUND, next};
        for (int corner = 0; corner < 4; corner++)
            corners[i][corner] = quad[inwards ? 3 - corner : corner];
        offsets[i + 1] = 4 * (i + 1);
    }
    memset(normals, 0, sizeof normals);
    return (trc_polygons){
        POINTS, FACES, {positions, TRC_FLOAT64, 3}, {offsets, false}, {corners, false}};
}

TEST(random_ellipsoids_have_the_normals_and_volume_of_the_formula)
{
    for (uint64_t trial = 0, seed = 1; trial < 20; trial++) {
        double size = pow(10, uniform(&seed, -6, 6)), centre[3], radii[3];
        for (int axis = 0; axis < 3; axis++) {
            centre[axis] = size * uniform(&seed, -1e6, 1e6);
            radii[axis] = size * uniform(&seed, 1, 2);
        }
        trc_polygons polygons = ellipsoid(centre, radii, trial % 2);
        double sign = trial % 2 ? -1 : 1, volume = 4 * M_PI / 3 * radii[0] * radii[1] * radii[2];
        assert_near(trc_enclosed_volume(&polygons) / volume, sign, 2e-3);
        trc_add_face_normals(&polygons, normals);
        trc_finish_normals(normals, POINTS, (float)sign);
        for (int i = AROUND; i < POINTS - AROUND; i++) {
            double expected[3];
            for (int axis = 0; axis < 3; axis++)
                expected[axis] = (positions[i][axis] - centre[axis]) / (radii[axis] * radii[axis]);
            trc_normalize(expected);
            for (int axis = 0; axis < 3; axis++)
                assert_near(normals[i][axis], expected[axis], 0.002);
        }
    }
}

TEST(a_bad_corner_costs_only_its_own_faces)
{
    trc_polygons polygons = ellipsoid((double[3]){0}, (double[]){1, 1, 1}, false);
    const int lost = POINTS / 2;
    positions[lost][1] = NAN;
    corners[FACES / 4][2] = -1;
    corners[FACES / 3][0] = POINTS;
    trc_add_face_normals(&polygons, normals);
    trc_finish_normals(normals, POINTS, 1);
    for (int i = 0; i < POINTS; i++)
        for (int axis = 0; axis < 3; axis++)
            assert_near(normals[i][axis], i == lost ? 0 : positions[i][axis], 0.05);
}

TEST(only_whole_owners_in_range_gain)
{
    const float given[5][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 1}, {0, 0, 1}};
    const float expected[2][3] = {{0}, {1, 1, 0}};
    float sums[2][3] = {0};
    trc_add_to_owners(given, (double[]){1, 1, 0.5, 2, NAN}, 5, sums, 2);
    assert_memory_equal(sums, expected, sizeof sums);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_ellipsoids_have_the_normals_and_volume_of_the_formula),
        cmocka_unit_test(a_bad_corner_costs_only_its_own_faces),
        cmocka_unit_test(only_whole_owners_in_range_gain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
