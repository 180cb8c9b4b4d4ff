/* Checks that pictures have no cracks, shadow acne or light leaks, and that degenerate scenes give
 * a sound BVH. */
#include "unit/raytrace/tracing.h"

#include <stdio.h>

static char text[1 << 20];
static size_t length;

#define EMIT(...) (length += snprintf(text + length, sizeof text - length, __VA_ARGS__))

static void begin(const char *view)
{
    length = 0;
    EMIT("b 1 0 0\nv %s\nf 1 1 1 1 0 1 0 1\n", view);
}

static void emit_point(const double point[3])
{
    EMIT("%.17g %.17g %.17g\n", point[0], point[1], point[2]);
}

/* Writes a cube, rotated by `axes`, with `tiles` by `tiles` squares on each wall. */
static void emit_room(double axes[3][3], int tiles)
{
    for (int square = 0; square < 6 * tiles * tiles; square++) {
        int wall = square % 6, row = square / 6 / tiles, column = square / 6 % tiles;
        EMIT("p 4\n");
        for (int corner = 0; corner < 4; corner++) {
            double own[3], point[3];
            own[wall / 2] = wall % 2 ? 1 : -1;
            own[(wall / 2 + 1) % 3] = 2.0 * (row + (corner >> 1)) / tiles - 1;
            own[(wall / 2 + 2) % 3] = 2.0 * (column + (corner == 1 || corner == 2)) / tiles - 1;
            for (int axis = 0; axis < 3; axis++)
                point[axis] = trc_dot(axes[axis], own);
            emit_point(point);
        }
    }
}

static int count_unlike(const raytrace_fixture *fixture, int level)
{
    int count = 0;
    for (size_t i = 0; i < 4 * pixel_count(fixture); i++)
        count += i % 4 < 3 && abs(fixture->image.rgba[i] - level) > 1;
    return count;
}

/* The narrow views pack thousands of rays within rounding of an edge or a corner. */
TEST(a_closed_room_lets_no_ray_out_and_no_light_in)
{
    uint64_t seed = 1;
    for (int round = 0; round < 24; round++) {
        double axes[3][3] = {{1}, {0, 1}, {0, 0, 1}};
        if (round % 3)
            random_rotation(&seed, axes);
        begin("from 0 0 0 at 1 0 0 up 0.1 0.2 1 resolution 96 96");
        EMIT("l 5 6 7 l -7 5 -6 l 6 -7 -5 l -5 -6 7\n");
        emit_room(axes, 1 + round % 4);
        raytrace_fixture fixture;
        open_text(&fixture, text);
        const double *corner =
            fixture.mesh.positions[random_below(&seed, (int)fixture.mesh.point_count)];
        for (int axis = 0; axis < 3; axis++) {
            fixture.camera.focal_point[axis] = corner[axis];
            fixture.camera.position[axis] = round % 2 ? uniform(&seed, -0.5, 0.5) : 0;
        }
        for (int zoom = 0; zoom < 4; zoom++) {
            fixture.camera.view_angle = (double[]){120, 1, 1e-3, 3e-5}[zoom];
            must(&fixture, raytrace_fixture_resize(&fixture, 96, 96));
            trace(&fixture);
            assert_int_equal(fixture.counts.eye_hits, 97 * 97);
            assert_int_equal(count_unlike(&fixture, 64), 0);
        }
        raytrace_fixture_close(&fixture);
    }
}

/* With the light at the eye, every visible point is lit, so shadows must change nothing. */
static void check_no_shadow_is_seen(void)
{
    raytrace_fixture fixtures[2];
    for (int i = 0; i < 2; i++) {
        open_text(&fixtures[i], text);
        fixtures[i].lights[0] = trc_point_light(fixtures[i].camera.position, (double[]){1, 1, 1});
        fixtures[i].view.light_count = 1;
        fixtures[i].view.sampling = TRC_SAMPLE_CENTER;
        fixtures[i].view.shadows = i;
        trace(&fixtures[i]);
    }
    int specks = 0;
    for (size_t i = 0; i < pixel_count(fixtures); i++)
        specks += abs(fixtures[0].image.rgba[4 * i + 1] - fixtures[1].image.rgba[4 * i + 1]) > 8;
    assert_at_least(fixtures[1].counts.shadows, 500);
    assert_int_equal(specks, 0);
    raytrace_fixture_close(&fixtures[0]);
    raytrace_fixture_close(&fixtures[1]);
}

TEST(no_surface_shadows_itself)
{
    const char *shapes[] = {"s 0 0 0 1",
                            "s 0 0 0 -30",
                            "s 0 0 -10000 10000",
                            "s 0 0 0 2 1 0.01",
                            "c 0 0 -1 1 0.2 0.3 1 0",
                            "c 0 0 0 1.5 0 0.001 0.01 0",
                            "c 0 9 -4.5 2 0 -9 4.5 2",
                            "c -1000 0 0 0.1 1000 1 0 0.1",
                            "pl 0 0 0 1 0 0.1 0 1 0.1",
                            "s 0 0 2 0.01 p 4 -1e6 -1e6 0 1e6 -1e6 0 1e6 1e6 0 -1e6 1e6 0",
                            "s 0 0 2 0.01 p 4 -1e4 -1e4 -2e3 1e4 -1e4 0 1e4 1e4 2e3 -1e4 1e4 0"};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        begin("from 0.3 -4 2 at 0 0 0 up 0 0 1 angle 30 resolution 128 128");
        EMIT("%s\n", shapes[i]);
        check_no_shadow_is_seen();
    }
    uint64_t seed = 2;
    double axes[3][3];
    random_rotation(&seed, axes);
    begin("from 1e5 -2e5 1e5 at 0 0 0 up 0 0 1 angle 0.0003 resolution 200 200");
    emit_room(axes, 20);
    check_no_shadow_is_seen();
}

TEST(shapes_in_one_place_or_ever_smaller_make_a_sound_bvh)
{
    for (int shrinking = 0; shrinking < 2; shrinking++) {
        begin("from 0.3 -4 2 at 0 0 0 up 0 0 1 angle 40 resolution 24 24 l 3 -4 5");
        for (int i = 0; i < 700; i++) {
            double size = shrinking ? pow(0.93, i) : 1;
            EMIT("s %.17g 0 0 %.17g\n", 1 - size, size / (1 + 30 * shrinking));
        }
        EMIT("s 0 1 0 0 c 0 0 0 0 1 1 1 0 p 3 0 0 0 0 0 0 0 0 0 p 3 0 0 0 1 1 1 2 2 2 s 0 0 1 0.5");
        raytrace_fixture fixture;
        open_text(&fixture, text);
        fixture.view.sampling = TRC_SAMPLE_CENTER;
        trace(&fixture);
        for (int i = 0; i < 24 * 24; i++)
            assert_near(reference_difference(&fixture, i % 24, i / 24, &(trc_ray_counts){0}), 0,
                        1.5);
        raytrace_fixture_close(&fixture);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_closed_room_lets_no_ray_out_and_no_light_in),
        cmocka_unit_test(no_surface_shadows_itself),
        cmocka_unit_test(shapes_in_one_place_or_ever_smaller_make_a_sound_bvh),
    };
    return use_simd_level(argc, argv) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
