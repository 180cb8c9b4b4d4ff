/* Checks how random strokes of the mouse become incisions. */
#include "chainmail/stroke.h"
#include "unit/unit.h"

enum { MOST_SAMPLES = 300, ROUNDS = 200 };

typedef struct stroke_fixture {
    trc_stroke stroke;
    trc_stroke_sample samples[MOST_SAMPLES];
    double axes[3][3]; /* the viewer's right, up and ahead */
    trc_incision incisions[MOST_SAMPLES];
    size_t incision_count;
} stroke_fixture;

static double distance(const double a[3], const double b[3])
{
    return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]);
}

static void move_along(double point[3], const double direction[3], double length)
{
    for (int axis = 0; axis < 3; axis++)
        point[axis] += direction[axis] * length;
}

/* Draws a curve that turns by up to `wobble` radians at each sample, on tissue that has moved as a
 * whole. The samples are 0.002 diagonals apart, and the view rays are parallel. */
static void draw_stroke(stroke_fixture *fixture, uint64_t *seed, double wobble)
{
    double diagonal = pow(10, uniform(seed, -1, 3)), heading = 0, point[3], displacement[3];
    size_t count = 20 + (size_t)random_below(seed, MOST_SAMPLES - 19);
    fixture->stroke =
        (trc_stroke){fixture->samples, count, diagonal * uniform(seed, 0.01, 0.1), diagonal};
    random_rotation(seed, fixture->axes);
    for (int axis = 0; axis < 3; axis++) {
        point[axis] = diagonal * uniform(seed, -1, 1);
        displacement[axis] = diagonal * uniform(seed, -0.1, 0.1);
    }
    for (size_t i = 0; i < count; i++) {
        heading += uniform(seed, -wobble, wobble);
        move_along(point, fixture->axes[0], 0.002 * diagonal * cos(heading));
        move_along(point, fixture->axes[1], 0.002 * diagonal * sin(heading));
        trc_stroke_sample *sample = &fixture->samples[i];
        *sample = (trc_stroke_sample){.hit = true};
        for (int axis = 0; axis < 3; axis++) {
            sample->rest[axis] = point[axis];
            sample->seen[axis] = point[axis] + displacement[axis];
            sample->ray.from[axis] = sample->ray.to[axis] = sample->seen[axis];
        }
        move_along(sample->ray.from, fixture->axes[2], -diagonal * uniform(seed, 1, 2));
        move_along(sample->ray.to, fixture->axes[2], diagonal);
    }
}

/* Places the blades, and returns the number of unbroken cuts that they form. */
static int count_cuts(stroke_fixture *fixture)
{
    const trc_incision *incisions = fixture->incisions;
    fixture->incision_count = trc_stroke_place_blades(&fixture->stroke, fixture->incisions);
    assert_true(fixture->incision_count <= fixture->stroke.count);
    int cuts = 0;
    for (size_t i = 0; i < fixture->incision_count; i++)
        cuts += i == 0 || distance(incisions[i].start, incisions[i - 1].end) != 0;
    return cuts;
}

/* Checks that `point` lies `height` from the sample's tissue, towards the viewer. */
static void assert_above(const stroke_fixture *fixture, const double point[3], size_t sample,
                         double height)
{
    double expected[3];
    memcpy(expected, fixture->samples[sample].rest, sizeof expected);
    move_along(expected, fixture->axes[2], -height);
    assert_near(distance(point, expected) / fixture->stroke.scan_diagonal, 0, 1e-12);
}

/* Returns the distance from `point` to the nearest top edge, if the blades are lowered by `lift`.
 */
static double distance_to_blades(const stroke_fixture *fixture, const double point[3], double lift)
{
    double nearest = INFINITY, lifted[3] = {point[0], point[1], point[2]};
    move_along(lifted, fixture->axes[2], -lift);
    for (size_t i = 0; i < fixture->incision_count; i++) {
        trc_incision blade = fixture->incisions[i];
        double edge[3] = {blade.end[0], blade.end[1], blade.end[2]};
        move_along(edge, blade.start, -1);
        double length = trc_normalize(edge);
        double along = trc_dot(lifted, edge) - trc_dot(blade.start, edge);
        move_along(blade.start, edge, fmin(fmax(along, 0), length));
        nearest = fmin(nearest, distance(blade.start, lifted));
    }
    return nearest;
}

TEST(blades_follow_the_stroke_and_reach_the_depth)
{
    uint64_t seed = 1;
    stroke_fixture fixture;
    for (int round = 0; round < ROUNDS; round++) {
        draw_stroke(&fixture, &seed, uniform(&seed, 0, 2));
        assert_int_equal(count_cuts(&fixture), 1);
        double diagonal = fixture.stroke.scan_diagonal, lift = diagonal / 130;
        size_t last = fixture.stroke.count - 1;
        assert_above(&fixture, fixture.incisions[0].start, 0, lift);
        assert_above(&fixture, fixture.incisions[fixture.incision_count - 1].end, last, lift);
        for (size_t i = 0; i <= last; i++)
            assert_near(distance_to_blades(&fixture, fixture.samples[i].rest, lift) / diagonal, 0,
                        0.001 + 1e-12);
        for (size_t i = 0; i < fixture.incision_count; i++) {
            trc_incision blade = fixture.incisions[i];
            assert_near(distance(blade.start, blade.end) / diagonal, 0, 0.016 + 1e-12);
            move_along(blade.depth, fixture.axes[2], -(fixture.stroke.depth + lift));
            assert_near(sqrt(trc_dot(blade.depth, blade.depth)) / diagonal, 0, 1e-12);
        }
    }
}

/* Only a segment of eight steps or more is halved, so each has at least four. */
TEST(a_straight_stroke_takes_few_blades)
{
    uint64_t seed = 2;
    stroke_fixture fixture;
    for (int round = 0; round < ROUNDS; round++) {
        draw_stroke(&fixture, &seed, 0);
        assert_int_equal(count_cuts(&fixture), 1);
        assert_true(4 * fixture.incision_count < fixture.stroke.count);
    }
}

TEST(a_gap_a_drop_or_the_edge_of_a_flap_splits_the_cut)
{
    uint64_t seed = 3;
    stroke_fixture fixture;
    for (int round = 0; round < ROUNDS; round++) {
        draw_stroke(&fixture, &seed, 0.3);
        size_t count = fixture.stroke.count;
        size_t edge = 3 + (size_t)random_below(&seed, (int)count - 6);
        double diagonal = fixture.stroke.scan_diagonal, depth = fixture.stroke.depth;
        fixture.samples[edge].hit = false;
        assert_int_equal(count_cuts(&fixture), 2);
        fixture.samples[edge].hit = true;

        /* Each limit is approached from both sides. The step across the view is 0.002. */
        bool is_drop = round % 2, past_limit = round / 2 % 2;
        double limit = is_drop ? sqrt(pow(depth + 0.01 * diagonal, 2) - pow(0.002 * diagonal, 2))
                               : 0.012 * diagonal;
        double jump = limit * (past_limit ? 1.001 : 0.999);
        for (size_t i = edge; i < count; i++) {
            move_along(fixture.samples[i].rest, fixture.axes[2], jump);
            move_along(fixture.samples[i].seen, fixture.axes[2], is_drop ? jump : 0);
        }
        assert_int_equal(count_cuts(&fixture), past_limit ? 2 : 1);
    }
}

TEST(a_blade_starts_lower_if_most_probes_find_tissue_above_it)
{
    uint64_t seed = 4;
    stroke_fixture fixture;
    for (int round = 0; round < ROUNDS; round++) {
        draw_stroke(&fixture, &seed, 0.3);
        size_t count = fixture.stroke.count;
        double node_spacing = fixture.stroke.scan_diagonal / 130;
        trc_stroke_ray probes[MOST_SAMPLES];
        trc_stroke_probes(&fixture.stroke, probes);
        for (size_t i = 0; i < count; i++) {
            assert_above(&fixture, probes[i].from, i, 3 * node_spacing);
            assert_above(&fixture, probes[i].to, i, node_spacing);
            fixture.samples[i].covered = i < count / 2;
        }
        assert_int_equal(count_cuts(&fixture), 1);
        assert_above(&fixture, fixture.incisions[0].start, 0, node_spacing);
        fixture.samples[count / 2].covered = true;
        assert_int_equal(count_cuts(&fixture), 1);
        assert_above(&fixture, fixture.incisions[0].start, 0, node_spacing / 3);
    }
}

TEST(a_click_cuts_nothing)
{
    uint64_t seed = 5;
    stroke_fixture fixture;
    draw_stroke(&fixture, &seed, 0.3);
    for (size_t i = 0; i < fixture.stroke.count; i++)
        fixture.samples[i].hit = i % 3 != 0;
    assert_int_equal(count_cuts(&fixture), 0);
    fixture.samples[0].hit = true;
    for (size_t count = 0; count <= 3; count++) {
        fixture.stroke.count = count;
        assert_int_equal(count_cuts(&fixture), count == 3);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blades_follow_the_stroke_and_reach_the_depth),
        cmocka_unit_test(a_straight_stroke_takes_few_blades),
        cmocka_unit_test(a_gap_a_drop_or_the_edge_of_a_flap_splits_the_cut),
        cmocka_unit_test(a_blade_starts_lower_if_most_probes_find_tissue_above_it),
        cmocka_unit_test(a_click_cuts_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
