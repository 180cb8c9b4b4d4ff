/* Compares lit vertices with the reference equation in double precision. */
#include "reference/lighting.h"
#include "base/simd/functions.h"
#include "fixtures/random_lights.h"
#include "lighting/rigs.h"
#include "unit/unit.h"

#include <omp.h>

TEST(powers_match_the_c_library)
{
    uint64_t seed = 1;
    for (int trial = 0; trial < 5000; trial++) {
        double value = uniform(&seed, 0, 200);
        trc_exponent exponent = trc_exponent_prepare(trial % 2 ? value : floor(value));
        float base = (float)(1 - pow(uniform(&seed, 0, 1.1), 4));
        float expected = powf(fmaxf(base, 0), exponent.value);
        assert_near(trc_power(trc_broadcast(base), &exponent, false)[0], expected, 5e-4);
        assert_near(trc_power(trc_broadcast(base), &exponent, true)[0], expected, 2e-5);
    }
}

static void light(lighting_fixture *fixture)
{
    if (lighting_fixture_run(fixture) != TRC_OK)
        fail_msg("%s", fixture->error.message);
}

static void read_tuple(trc_tuples tuples, size_t i, double tuple[3])
{
    trc_volume row = trc_volume_default(tuples.values, tuples.type, (int[]){1, 1, 1});
    trc_volume_read_span(&row, (int[]){(int)i * tuples.components, 0, 0}, 3, tuple);
}

/* Compares each vertex with the reference, except those so near a discontinuity that they may fall
 * on either side. Returns how many are lit but not saturated. */
static int check(lighting_fixture *fixture)
{
    const trc_vertices *vertices = &fixture->vertices;
    int well_lit = 0;
    light(fixture);
    for (size_t i = 0; i < vertices->count; i++) {
        double position[3], normal[3], diffuse[3];
        read_tuple(vertices->positions, i, position);
        read_tuple(vertices->normals, i, normal);
        memcpy(diffuse, fixture->illumination.material.diffuse, sizeof diffuse);
        if (vertices->diffuse.values)
            read_tuple(vertices->diffuse, i, diffuse);
        for (int channel = 0; vertices->diffuse.type == TRC_UINT8 && channel < 3; channel++)
            diffuse[channel] /= 255;
        reference_vertex expected =
            reference_light(&fixture->illumination, position, normal, diffuse);
        if (expected.margin < 1e-6)
            continue;
        for (int channel = 0; channel < 3; channel++)
            assert_near(fixture->colors[i][channel], 255 * expected.color[channel], 0.6);
        assert_near(fixture->irradiance[i], expected.irradiance, 1e-5 + 1e-4 * expected.irradiance);
        well_lit += expected.irradiance > 0.05 && expected.color[1] < 1;
    }
    return well_lit;
}

TEST(random_lights_follow_the_formula)
{
    static uint8_t bytes[4 * 3000];
    uint64_t seed = 2;
    int well_lit = 0;
    for (int round = 0; round < 150; round++) {
        lighting_fixture *fixture = random_lighting_fixture(
            &seed, random_below(&seed, 3000), random_below(&seed, round % 9 ? 9 : 70));
        fixture->illumination.material.model = round % 2;
        fixture->illumination.two_sided = round / 2 % 2;
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = (uint8_t)random_below(&seed, 256);
        if (round % 5 == 0)
            fixture->vertices.diffuse = (trc_tuples){bytes, TRC_UINT8, 3 + round % 2};
        well_lit += check(fixture);
    }
    assert_at_least(well_lit, 50000);
}

TEST(many_lights_follow_the_formula_on_any_number_of_threads)
{
    static float expected[1500];
    uint64_t seed = 3;
    for (int vertices = 1; vertices < 1500; vertices *= 11) {
        lighting_fixture *fixture = random_lighting_fixture(&seed, vertices, FIXTURE_MAX_LIGHTS);
        assert_at_least(check(fixture), vertices * 0.5 - 0.5);
        memcpy(expected, fixture->irradiance, sizeof expected);
        for (int threads = 5; threads > 0; threads -= 2) {
            omp_set_num_threads(threads);
            light(fixture);
            assert_memory_equal(fixture->irradiance, expected, sizeof expected);
        }
    }
    omp_set_num_threads(2);
}

TEST(doubles_keep_their_precision_at_any_scale_and_distance)
{
    static double positions[2000][3];
    const double places[][2] = {{1, 1e9}, {1e-9, 0}, {1e12, -1e15}};
    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        uint64_t seed = 14;
        lighting_fixture *fixture = random_lighting_fixture(&seed, 2000, 8);
        double scale = places[i][0], offset = places[i][1];
        for (int axis = 0; axis < 3; axis++) {
            for (int vertex = 0; vertex < 2000; vertex++)
                positions[vertex][axis] = fixture->positions[vertex][axis] * scale + offset;
            for (trc_light *light = fixture->lights; light < fixture->lights + 8; light++) {
                light->position[axis] = light->position[axis] * scale + offset;
                light->focal_point[axis] = light->focal_point[axis] * scale + offset;
                light->attenuation[axis] /= pow(fmax(scale, 1), axis);
            }
            fixture->illumination.eye[axis] = fixture->illumination.eye[axis] * scale + offset;
        }
        fixture->vertices.positions = (trc_tuples){positions, TRC_FLOAT64, 3};
        assert_at_least(check(fixture), 500);
    }
}

TEST(nothing_degenerate_gives_nan_or_disturbs_its_neighbours)
{
    static float sound[1200];
    uint64_t seed = 5;
    for (int round = 0; round < 40; round++) {
        lighting_fixture *fixture = random_lighting_fixture(&seed, 1200, 4);
        fixture->illumination.material.shininess *= round % 2;
        for (int axis = 0; axis < 3; axis++) {
            fixture->lights[0].position[axis] = fixture->positions[7][axis];
            fixture->lights[0].attenuation[axis] = axis == round % 3;
            fixture->illumination.eye[axis] = fixture->positions[7 + round % 2][axis];
            fixture->normals[9][axis] = 0;
        }
        light(fixture);
        memcpy(sound, fixture->irradiance, sizeof sound);
        fixture->normals[10][1] = fixture->positions[0][0] = NAN;
        fixture->normals[11][2] = fixture->positions[12][2] = INFINITY;
        light(fixture);
        /* Vertex 7 has a light exactly on it, so its irradiance only has to be finite. */
        for (int i = 0; i < 1200; i++)
            if (i == 0 || (i >= 9 && i <= 12))
                assert_near(fixture->irradiance[i], 0, 0);
            else
                assert_near(fixture->irradiance[i], sound[i],
                            i == 7 ? 1e30 : 1e-4 * sound[i] + 1e-5);
    }
}

TEST(every_rig_lights_the_near_side_at_any_scale)
{
    for (int i = 0; i < 9; i++) {
        double size = (double[]){1e-3, 1, 1e3}[i / 3],
               bounds[6] = {-size, size, -size, size, -size, size};
        trc_light lights[TRC_MOST_RIG_LIGHTS];
        trc_illumination all = {.lights = lights, .eye = {0, -9 * size, 0}};
        assert_int_equal(trc_rig_make(i % 3, bounds, all.eye, lights, &all.light_count, NULL),
                         TRC_OK);
        assert_near(reference_light(&all, (double[]){0, -size, 0}, (double[]){0, -1, 0}, all.eye)
                        .irradiance,
                    0.95, 0.06);
    }
}

#define assert_refused(edit, words)                                                                \
    do {                                                                                           \
        lighting_fixture *s = random_lighting_fixture(&(uint64_t){6}, 10, 3);                      \
        s->lights[1] = trc_light_default();                                                        \
        edit;                                                                                      \
        assert_int_not_equal(lighting_fixture_run(s), TRC_OK);                                     \
        assert_non_null(strstr(s->error.message, words));                                          \
    } while (0)

TEST(bad_input_is_refused_with_the_cause)
{
    assert_refused(s->lights[1].position[0] = NAN, "Light 2 cannot be used: its position");
    assert_refused(s->lights[1].position[2] = 0, "focal point must differ");
    assert_refused(s->lights[1].ambient[2] = -1, "colours");
    assert_refused(s->lights[1].positional = !(s->lights[1].attenuation[0] = 0), "attenuation");
    assert_refused(s->illumination.material.shininess = -1, "shininess");
    assert_refused(s->illumination.material.emission[1] = INFINITY, "emission");
    assert_refused(s->illumination.eye[1] = NAN, "eye");
    assert_refused(s->illumination.light_count = TRC_MAX_LIGHTS + 1, "limit");
    assert_refused(s->vertices.normals.components = 1, "normals has 1");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(powers_match_the_c_library),
        cmocka_unit_test(random_lights_follow_the_formula),
        cmocka_unit_test(many_lights_follow_the_formula_on_any_number_of_threads),
        cmocka_unit_test(doubles_keep_their_precision_at_any_scale_and_distance),
        cmocka_unit_test(nothing_degenerate_gives_nan_or_disturbs_its_neighbours),
        cmocka_unit_test(every_rig_lights_the_near_side_at_any_scale),
        cmocka_unit_test(bad_input_is_refused_with_the_cause),
    };
    return use_simd_level(argc, argv) ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_SKIPPED;
}
