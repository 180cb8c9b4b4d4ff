/* Checks the NFF reader: the spellings that it accepts, the errors that it reports, and its
 * triangles. */
#include "base/triangulate.h"
#include "unit/raytrace/tracing.h"

#include <glob.h>
#include <stdio.h>

#define VIEW "v from 0 -7 3 at 0 0 0.5 up 0 0 1 angle 40 resolution 32 32\n"

static void check_same_picture(raytrace_fixture *clean, raytrace_fixture *other, const char *name)
{
    trace(clean);
    trace(other);
    assert_at_least(clean->counts.shadows, 100);
    if (pixel_count(clean) != pixel_count(other) ||
        memcmp(clean->image.rgba, other->image.rgba, 4 * pixel_count(clean)) != 0)
        fail_msg("Another picture from %s", name);
    raytrace_fixture_close(other);
}

TEST(every_way_to_write_a_scene_gives_its_picture)
{
    const char *forms[] = {
        "\xef\xbb\xbf# Title\r\n\r\n" VIEW "L 4 -5 6\r\nF 1 0.5 0\r\nS 0 0 0 1.5\r\n",
        VIEW "#\rl 4 -5 6 # a\rf 1 .5 0 1 0 1\rs\t+0 -0 0. 15E-1#b",
        "s 0 0 0 0 f 1 0.5 0 1 0 1 0 1 s 0 0 0 1.5 l 4 -5 6 " VIEW,
        "v resolution 32\n32 angle\n40 up 0 0 1 at 0\n0\n.5 from 0 -7 "
        "3\nl\n4\n-5\n6\n0.5\n0.5\n0.5\n"
        "f\n1\n0.5\n0\ns\n0\n0\n0\n1.5",
        VIEW "l 4 -5 6\nf 1 0.5 0 wood.jpg\ntess 3\ns 0 0 0 1.5 1.5 1.5 maps/2k_earth.PNG\n",
        VIEW "l 4 -5 6\nf 4 2 0 0.25\ns 0 0 0 1.500000000000000000000000000000001"};
    raytrace_fixture clean, other;
    open_text(&clean, VIEW "l 4 -5 6\nf 1 0.5 0 1 0 1 0 1\ns 0 0 0 1.5\n");
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        open_text(&other, forms[i]);
        check_same_picture(&clean, &other, forms[i]);
    }
    raytrace_fixture_close(&clean);
}

TEST(what_cannot_be_read_is_refused_with_the_line_and_the_cause)
{
    const char *cases[][2] = {
        {" # nothing\n", "Line 1: The file holds no scene"},
        {"My scene\ns 0 0 0 1", "Line 1: \"My\" is not a known"},
        {"s 0 0 0 1\r\n\r\ntorus 0 0 0 1 2", "Line 3: \"torus\""},
        {"s 0 0 0 1 hex", "Line 1: \"hex\""},
        {"s 0 0 0 1\rp 3 0 0 0\r1 1", "Line 3: The file ends inside the polygon of line 2"},
        {"s 0 0 0\ns 0 0 0 1", "Line 2: The sphere of line 1 needs a number"},
        {"s 0 0 0 1 2\n", "ends inside the ellipsoid"},
        {"s 0 0 0 0,5", "comma"},
        {"f 1 1 1 0,5", "comma"},
        {"f 1 1 1\n0.5", "Line 2: The number 0.5 is left over after the material"},
        {"f 1 -1 1", "material has -1"},
        {"s 0 0 0 nan", "\"nan\""},
        {"s 0 0 0 1e999", "within 1e30"},
        {"s 0 0 0 1e", "\"1e\""},
        {"s 0 0 0 1 -1 1", "all positive or all negative"},
        {"c 0 0 0 1 0 0 0 2", "at one point"},
        {"c 0 0 0 1 0 0 1 -2", "one negative radius"},
        {"pl 0 0 0 1 1 1 2 2 2", "in a line"},
        {"p 2 0 0 0 1 1 1", "has 2 corners"},
        {"pp 3.5", "has 3.5 corners"},
        {"p 2000000000", "has 2000000000 corners"},
        {"\nv from 0 0 1 up 0 1 0", "Line 2: The view has no \"at\""},
        {"v from 0 0 1 at 0 0 0 up 0 0 1", "line of sight"},
        {"angle 180", "angle is 180"},
        {"resolution 0 5", "resolution has 0"},
        {"nff\nversion 2.0", "Sense8"},
        {"\xff\xfes", "UTF-16"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        raytrace_fixture fixture;
        assert_int_equal(raytrace_fixture_parse(&fixture, cases[i][0], strlen(cases[i][0])),
                         TRC_INVALID);
        if (!strstr(fixture.error.message, cases[i][1]))
            fail_msg("\"%s\" lacks \"%s\"", fixture.error.message, cases[i][1]);
        raytrace_fixture_close(&fixture);
    }
}

TEST(numbers_are_those_of_the_c_library)
{
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        char text[80];
        double number = uniform(&seed, -1, 1) * pow(10, uniform(&seed, i % 2 ? -40 : -5, 12));
        (void)snprintf(text, sizeof text, "hither %.*g", i % 2 ? 1 + i % 25 : 6, number);
        trc_nff *scene = NULL;
        assert_int_equal(trc_nff_parse(text, strlen(text), (trc_progress){0}, &scene, NULL),
                         TRC_OK);
        double expected = strtod(text + strlen("hither"), NULL);
        assert_near(trc_nff_get_stage(scene).hither, expected, i % 2 * 5e-16 * fabs(expected));
        trc_nff_destroy(scene);
    }
}

/* If no triangle is wound backwards and their areas add up, they cover the polygon exactly. */
static void check_triangles(const double (*corners)[3], int count)
{
    trc_buffer scratch = {0};
    const int32_t(*triangles)[3] = NULL;
    assert_int_equal(trc_triangulate(corners, count, &scratch, &triangles, NULL), TRC_OK);
    double normal[3], sum = 0;
    trc_polygon_normal(corners, count, normal);
    double area = trc_normalize(normal);
    for (int i = 0; i < count - 2; i++) {
        double triangle[3][3], own[3];
        for (int corner = 0; corner < 3; corner++)
            memcpy(triangle[corner], corners[triangles[i][corner]], sizeof *triangle);
        trc_polygon_normal((const double(*)[3])triangle, 3, own);
        sum += fabs(trc_dot(own, normal));
    }
    assert_near(sum, area, 1e-9 * area);
    trc_buffer_free(&scratch);
}

TEST(concave_polygons_are_covered_exactly)
{
    static double corners[TRC_MAX_POLYGON_CORNERS][3];
    uint64_t seed = 1;
    for (int round = 0; round < 300; round++) {
        int count = round ? 4 + 2 * round : 20000, half = count / 2;
        double axes[3][3] = {{1}, {0, 0, 1}};
        if (round % 2)
            random_rotation(&seed, axes);
        for (int i = 0; i < count; i++) {
            /* A star, a spiral, or a comb on a grid with many corners in line. */
            int out = i < half ? i : count - 1 - i;
            double angle = round % 3 ? 0.3 * out : 2 * M_PI * i / count;
            double radius = round % 3 ? 2 + angle + (i < half) : uniform(&seed, 0.5, 1);
            double x = round % 3 == 2 ? out : radius * cos(angle);
            double y =
                round % 3 == 2 ? (i < half) * (1 + random_below(&seed, 3)) : radius * sin(angle);
            for (int axis = 0; axis < 3; axis++)
                corners[i][axis] = x * axes[0][axis] + y * axes[1][axis];
        }
        check_triangles((const double(*)[3])corners, count);
    }
    const double frame[][3] = {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0},
                               {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}};
    check_triangles(frame, 10);
    const double closed_twice[][3] = {{0, 0}, {2, 0}, {2, 0}, {1, 1}, {2, 2}, {0, 2}, {0, 0}};
    check_triangles(closed_twice, 7);
}

TEST(tessellations_look_like_their_shapes)
{
    raytrace_fixture fixtures[2];
    for (int i = 0; i < 2; i++)
        open_text(&fixtures[i], VIEW "l 4 -5 6 f 1 0.5 0 0.5 0.2 9 0.5 1.3 s -1 0 0 1 0.8 1.2\n"
                                     "f 0 1 1 c 1 0 0 1 2 1 2 0.3 c 0 0 2 0.2 -2 0 2 0.2");
    fixtures[1].part.shapes = (trc_shapes){0};
    must(&fixtures[1], raytrace_fixture_build(&fixtures[1]));
    trace(&fixtures[0]);
    trace(&fixtures[1]);
    assert_near(picture_psnr(fixtures[0].image.rgba, fixtures[1].image.rgba, pixel_count(fixtures)),
                50, 15);
    raytrace_fixture_close(&fixtures[0]);
    raytrace_fixture_close(&fixtures[1]);
}

static bool lacks_public_forms;

TEST(the_public_forms_do_what_their_names_say)
{
    glob_t files;
    lacks_public_forms = glob(public_file("nff-forms", "*-*", ""), 0, NULL, &files) != 0;
    if (lacks_public_forms)
        skip();
    raytrace_fixture clean, other;
    must(&clean, raytrace_fixture_read(&clean, public_file("nff-forms", "clean", ".nff")));
    for (size_t i = 0; i < files.gl_pathc; i++) {
        const char *name = strrchr(files.gl_pathv[i], '/');
        trc_status status = raytrace_fixture_read(&other, files.gl_pathv[i]);
        assert_int_equal(status, strstr(name, "refused-") ? TRC_INVALID : TRC_OK);
        if (strstr(name, "same-")) {
            check_same_picture(&clean, &other, name);
            continue;
        }
        if (status == TRC_OK)
            trace(&other);
        for (int pixel = 0; status == TRC_OK && pixel < 96; pixel++)
            assert_near(reference_difference(&other, pixel, pixel, &(trc_ray_counts){0}), 0, 1.5);
        raytrace_fixture_close(&other);
    }
    raytrace_fixture_close(&clean);
    globfree(&files);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_to_write_a_scene_gives_its_picture),
        cmocka_unit_test(what_cannot_be_read_is_refused_with_the_line_and_the_cause),
        cmocka_unit_test(numbers_are_those_of_the_c_library),
        cmocka_unit_test(concave_polygons_are_covered_exactly),
        cmocka_unit_test(tessellations_look_like_their_shapes),
        cmocka_unit_test(the_public_forms_do_what_their_names_say),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return failures == 0 && lacks_public_forms ? EXIT_SKIPPED : failures;
}
