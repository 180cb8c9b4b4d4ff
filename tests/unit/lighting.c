#include "lighting/shade.h"
#include "unit/unit.h"

TEST(powers_match_the_c_library)
{
    uint64_t seed = 1;
    for (int trial = 0; trial < 5000; trial++) {
        double value = uniform(&seed, 0, 200);
        trc_exponent exponent = trc_exponent_prepare(trial % 2 ? value : floor(value));
        float base = (float)(1 - pow(uniform(&seed, 0, 1.1), 4));
        assert_near(trc_power(trc_splat(base), &exponent)[0], powf(fmaxf(base, 0), exponent.value),
                    5e-4);
    }
}

static float light_on_floor(const trc_light *light, float x)
{
    trc_lighting lighting = {0};
    trc_material matt = {.diffuse = 1};
    assert_int_equal(trc_lighting_prepare(&lighting, light, 1, &matt, (double[3]){0}, NULL),
                     TRC_OK);
    trc_vectors up = trc_vectors_splat((float[]){0, 0, 1});
    trc_surface surface = {trc_vectors_splat((float[]){x, 0, 0}), up, up,
                           trc_vectors_splat((float[]){1, 1, 1}), trc_splat(1)};
    float red = trc_add_light(lighting.lights.data, true, true, &surface, (trc_vectors){0}).x[0];
    trc_lighting_free(&lighting);
    return red;
}

TEST(a_spot_light_falls_off_with_distance_and_angle)
{
    trc_light light = trc_light_default();
    light.positional = true;
    light.position[2] = 4;
    light.cone_angle = 40;
    light.exponent = 2;
    light.attenuation[2] = 0.04;
    assert_near(light_on_floor(&light, 3), 0.8 * 0.8 * 0.8 / 2, 1e-4);
    assert_near(light_on_floor(&light, 4), 0, 0);
}

TEST(a_light_on_the_surface_gives_a_number)
{
    trc_light light = trc_light_default();
    light.positional = true;
    light.position[2] = 0;
    assert_true(isfinite(light_on_floor(&light, 0)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(powers_match_the_c_library),
        cmocka_unit_test(a_spot_light_falls_off_with_distance_and_angle),
        cmocka_unit_test(a_light_on_the_surface_gives_a_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
