/* Compares lit vertices with Mesa's fixed-function pipeline. */
#include "fixtures/random_lights.h"
#include "reference/lighting.h"
#include "reference/mesa.h"
#include "unit/unit.h"

enum { COUNT = 2000 };

static bool is_on_an_edge(const lighting_fixture *fixture, int vertex)
{
    const float *p = fixture->positions[vertex], *n = fixture->normals[vertex];
    const trc_illumination *all = &fixture->illumination;
    return reference_light(all, (double[]){p[0], p[1], p[2]}, (double[]){n[0], n[1], n[2]},
                           all->material.diffuse)
               .margin < 1e-5;
}

TEST(up_to_eight_lights_match_opengl)
{
    static float records[COUNT][MESA_RECORD];
    uint64_t seed = 7;
    double worst = 0;
    for (int round = 0; round < 40; round++) {
        lighting_fixture *fixture = random_lighting_fixture(&seed, COUNT, 1 + round % 8);
        /* With a shininess of exactly 0, Mesa scales the highlight by N.L, against the
         * specification. */
        fixture->illumination.material.shininess =
            fmax(fixture->illumination.material.shininess, 0.5);
        assert_int_equal(lighting_fixture_run(fixture), TRC_OK);
        mesa_open(&fixture->illumination, &fixture->vertices);
        mesa_feed_back(COUNT, records[0]);
        mesa_close();
        for (int i = 0; i < COUNT; i++)
            for (int channel = 0; channel < 3 && !is_on_an_edge(fixture, i); channel++)
                worst = fmax(worst, fabs(fixture->colors[i][channel] -
                                         255.0 * records[i][MESA_RED + channel]));
    }
    print_message("at worst %.2f / 255\n", worst);
    /* Rounding to a byte accounts for half a step. */
    assert_near(worst, 0, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(up_to_eight_lights_match_opengl)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
