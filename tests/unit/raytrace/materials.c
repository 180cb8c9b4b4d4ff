/* Checks colours, translucent surfaces and vertex shadows against formulas, and that bad input is
 * refused. */
#include "raytrace/shadows.h"
#include "unit/raytrace/tracing.h"

#include <stdio.h>

enum { SIDE = 40 };

/* Opens a floor with a roof, faces 2 and 3, over its left half. The view is from above, at ten
 * pixels to a unit. The light comes down at 45 degrees from the left. */
static void open_porch(raytrace_fixture *fixture)
{
    open_text(fixture, "v from 0 0 9 at 0 0 0 up 0 1 0\n"
                       "p 4 -2 -2 0 2 -2 0 2 2 0 -2 2 0\np 4 -3 -3 1 0 -3 1 0 3 1 -3 3 1");
    fixture->material = (trc_coat){.finish = {{1, 1, 1}, 1, 0.1, 0.5, 0, 1, 0, 1}};
    fixture->lights[0] = trc_light_default();
    fixture->lights[0].position[0] = -1;
    fixture->lights[0].intensity = sqrt(2);
    fixture->view.light_count = 1;
    fixture->view.sampling = TRC_SAMPLE_CENTER;
    fixture->camera.parallel = true;
    fixture->camera.parallel_scale = 2;
    must(fixture, raytrace_fixture_resize(fixture, SIDE, SIDE));
}

static void update_materials(raytrace_fixture *fixture)
{
    must(fixture, trc_world_coat(fixture->world, &fixture->material, &fixture->error));
    trace(fixture);
}

TEST(a_translucent_surface_dims_both_the_view_and_the_light)
{
    raytrace_fixture fixture;
    open_porch(&fixture);
    const uint8_t colors[4][4] = {
        {255, 255, 255, 255}, {255, 255, 255, 255}, {0, 255, 0, 51}, {0, 255, 0, 51}};
    fixture.material.face_colors = (trc_colors){colors[0], 4};
    update_materials(&fixture);
    double shaded = 0.1 + 0.5 * 0.8;
    assert_near(pixel_at(&fixture, 35, 17)[0], 255 * 0.6, 1);
    assert_near(pixel_at(&fixture, 25, 17)[0], 255 * shaded, 1);
    assert_near(pixel_at(&fixture, 10, 17)[0], 255 * 0.8 * shaded, 1);
    assert_near(pixel_at(&fixture, 10, 17)[1], 255 * (0.8 * shaded + 0.2 * 0.6), 1);
    fixture.view.max_depth = 1;
    trace(&fixture);
    assert_near(pixel_at(&fixture, 10, 17)[1], 255 * 0.6, 1);
    raytrace_fixture_close(&fixture);
}

TEST(what_shows_through_is_transparent_with_straight_alpha)
{
    raytrace_fixture fixture;
    open_porch(&fixture);
    fixture.material.finish.opacity = 0.25;
    fixture.view.background[3] = 0;
    fixture.image.straight_alpha = true;
    float depths[SIDE][SIDE];
    fixture.view.depths = depths[0];
    update_materials(&fixture);
    assert_near(pixel_at(&fixture, 35, 17)[3], 255 * 0.25, 1);
    assert_near(pixel_at(&fixture, 35, 17)[0], 255 * 0.6, 3);
    assert_near(pixel_at(&fixture, 10, 17)[3], 255 * (1 - 0.75 * 0.75), 1);
    const double *z = fixture.view.world_to_clip.m[2];
    assert_near(depths[17][35], (z[3] + 1) / 2, 1e-6);
    assert_near(depths[17][10], (z[2] + z[3] + 1) / 2, 1e-6);
    raytrace_fixture_close(&fixture);
}

TEST(colours_of_points_blend_and_a_ramp_applies_after_blending)
{
    raytrace_fixture fixture;
    open_porch(&fixture);
    fixture.part.polygons.face_count = 2;
    const uint8_t colors[8][3] = {{0}, {255}, {255}, {0}};
    fixture.material.point_colors = (trc_colors){colors[0], 3};
    must(&fixture, raytrace_fixture_build(&fixture));
    trace(&fixture);
    for (int x = 0; x < SIDE; x++)
        assert_near(pixel_at(&fixture, x, 7)[0], 255 * 0.6 * (x + 0.5) / SIDE, 1);
    float coordinates[8][2] = {{-1}, {1}, {1}, {-1}};
    const uint8_t ramp[3][4] = {{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}};
    fixture.material.ramp = (trc_ramp){(const float(*)[2])coordinates, ramp, 2};
    update_materials(&fixture);
    for (int x = 0; x < SIDE; x++)
        assert_near(pixel_at(&fixture, x, 7)[x >= 30], 255 * 0.6, 1);
    coordinates[0][1] = coordinates[2][1] = 1;
    update_materials(&fixture);
    assert_near(pixel_at(&fixture, 7, 7)[2], 255 * 0.6, 1);
    raytrace_fixture_close(&fixture);
}

TEST(a_placement_moves_tessellations_and_their_normals_even_in_a_mirror)
{
    const char *view = "v from 1 -5 2 at 0 0 0 up 0 0 1 resolution 64 64 l 3 -4 5 f 1 1 1 1 0.3 9 ";
    char texts[2][200];
    raytrace_fixture fixtures[2];
    for (int i = 0; i < 2; i++) {
        (void)snprintf(texts[i], sizeof *texts, "%s%s", view, i ? "s 1 0 0 1" : "s -1 0 0 2 1 0.5");
        open_text(&fixtures[i], texts[i]);
    }
    fixtures[1].part.placement = (trc_matrix){{{-2, 0, 0, 1}, {0, 1}, {0, 0, 0.5}, {0, 0, 0, 1}}};
    must(&fixtures[1], raytrace_fixture_build(&fixtures[1]));
    trace(&fixtures[0]);
    trace(&fixtures[1]);
    double psnr =
        picture_psnr(fixtures[0].image.rgba, fixtures[1].image.rgba, pixel_count(fixtures));
    /* The pictures differ only by the facets of the tessellation, which cost about this much. */
    assert_near(psnr, 42, 2);
    raytrace_fixture_close(&fixtures[0]);
    raytrace_fixture_close(&fixtures[1]);
}

TEST(a_ball_shadows_the_vertices_that_the_formula_says)
{
    char text[1 << 16] = "s 0 0 2 1";
    for (int i = 0; i < 900; i++) {
        double x = i % 30 * 0.2 - 3, y = floor(i / 30.0) * 0.2 - 3;
        size_t used = strlen(text);
        (void)snprintf(text + used, sizeof text - used, " p 3 %g %g 0 %g %g 0 %g %g 0", x, y,
                       x + 0.2, y, x, y + 0.2);
    }
    raytrace_fixture fixture;
    open_text(&fixture, text);
    fixture.part.shapes = (trc_shapes){0};
    must(&fixture, raytrace_fixture_build(&fixture));
    trc_light light = trc_point_light((double[]){0, 0, 5}, (double[]){1, 1, 1});
    trc_illumination all = {.lights = &light, .light_count = 1};
    trc_vertices vertices = {
        fixture.mesh.point_count, fixture.part.polygons.positions, fixture.material.normals, {0}};
    static uint8_t colors[4000][3];
    static float irradiance[2][4000];
    for (int i = 0; i < 2; i++) {
        must(&fixture,
             trc_light_vertices(&all, &vertices, colors[0], irradiance[i], &fixture.error));
        must(&fixture, trc_world_shadows(fixture.world, 0, &vertices, all.progress, &all.shadows,
                                         &fixture.error));
    }
    int shadowed = 0, lit = 0;
    for (size_t i = 0; i < vertices.count; i++) {
        shadowed += irradiance[0][i] > 0 && irradiance[1][i] == 0;
        lit += irradiance[1][i] > 0;
        const double *point = fixture.mesh.positions[i];
        double past_edge = hypot(point[0], point[1]) - 5 / sqrt(8);
        if (point[2] == 0 && fabs(past_edge) > 0.02)
            assert_true(irradiance[1][i] == (past_edge > 0 ? irradiance[0][i] : 0));
        else if (point[2] > 0 && irradiance[0][i] > 0.1)
            assert_true(irradiance[1][i] == irradiance[0][i]);
    }
    /* The shadow covers 27% of the floor's 2,700 vertices. */
    assert_at_least(shadowed, 700);
    assert_at_least(lit, 1900);
    raytrace_fixture_close(&fixture);
}

TEST(faces_that_are_not_finite_are_left_out)
{
    raytrace_fixture fixture;
    open_porch(&fixture);
    fixture.mesh.positions[4][0] = fixture.mesh.positions[6][1] = NAN;
    fixture.mesh.positions[5][2] = fixture.mesh.positions[7][0] = INFINITY;
    must(&fixture, raytrace_fixture_build(&fixture));
    trace(&fixture);
    for (int x = 0; x < SIDE; x++)
        assert_near(pixel_at(&fixture, x, 7)[0], 255 * 0.6, 1);
    raytrace_fixture_close(&fixture);
}

static bool stop(__attribute__((unused)) void *context, __attribute__((unused)) double fraction)
{
    return false;
}

static void check_refusal(raytrace_fixture *fixture, const char *words)
{
    assert_true(raytrace_fixture_build(fixture) != TRC_OK ||
                raytrace_fixture_trace(fixture) != TRC_OK);
    if (!strstr(fixture->error.message, words))
        fail_msg("\"%s\" lacks \"%s\"", fixture->error.message, words);
    raytrace_fixture_close(fixture);
}

#define assert_refused(edit, words) (open_porch(&s), edit, check_refusal(&s, words))

TEST(bad_input_is_refused_with_the_cause)
{
    raytrace_fixture s;
    assert_refused(s.mesh.corners[1][1] = 8, "Face 1 has a point");
    assert_refused(s.mesh.corners[1][1] = -1, "Face 1 has a point");
    assert_refused(s.mesh.offsets[2] = 1, "Face 1 has -2 corners");
    assert_refused(s.material.finish.opacity = NAN, "opacity");
    assert_refused(s.material.finish.refractive_index = 0, "refractive index");
    assert_refused(s.view.max_depth = TRC_MAX_DEPTH + 1, "MaxDepth");
    assert_refused(s.view.background[1] = 2, "background");
    assert_refused(s.view.world_to_clip.m[0][0] = NAN, "camera");
    assert_refused(s.lights[0].intensity = -1, "Light 1");
    assert_refused(s.image.width = TRC_MAX_IMAGE_SIDE + 1, "image size");
    assert_refused(s.view.progress.report = stop, "Aborted");
    const trc_sphere sphere = {.face = 4};
    assert_refused((s.part.shapes.spheres = &sphere, s.part.shapes.sphere_count = 1),
                   "exact shape");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_translucent_surface_dims_both_the_view_and_the_light),
        cmocka_unit_test(what_shows_through_is_transparent_with_straight_alpha),
        cmocka_unit_test(colours_of_points_blend_and_a_ramp_applies_after_blending),
        cmocka_unit_test(a_placement_moves_tessellations_and_their_normals_even_in_a_mirror),
        cmocka_unit_test(a_ball_shadows_the_vertices_that_the_formula_says),
        cmocka_unit_test(faces_that_are_not_finite_are_left_out),
        cmocka_unit_test(bad_input_is_refused_with_the_cause),
    };
    return use_simd_level(argc, argv) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
