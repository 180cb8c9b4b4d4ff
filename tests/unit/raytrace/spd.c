/* Traces Haines's seven scenes. It compares the ray counts with his, and a sample of pixels with
 * the reference ray tracer's. */
#include "unit/raytrace/tracing.h"

#include <unistd.h>

enum { SAMPLES = 300 };

static void check_scene(void **state)
{
    const spd_scene *scene = *state;
    raytrace_fixture fixture;
    must(&fixture, raytrace_fixture_read(&fixture, public_file("nff", scene->name, ".nff")));
    trace(&fixture);
    const trc_ray_counts *ours = &fixture.counts, *his = &scene->counts;
    double leeway = strcmp(scene->name, "gears") == 0 ? 0.05 : 0.005;
    assert_near(ours->eye_hits, his->eye_hits, 0.001 * his->eye_hits);
    assert_near(ours->reflections, his->reflections, 0.005 * his->reflections);
    assert_near(ours->refractions, his->refractions, leeway * his->refractions);
    assert_near(ours->shadows, his->shadows, 0.005 * his->shadows);
    double squares = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : squares)
    for (int i = 0; i < SAMPLES; i++)
        squares += pow(
            reference_difference(&fixture, i * 317 % 512, i * 512 / SAMPLES, &(trc_ray_counts){0}),
            2);
    assert_at_least(10 * log10(255.0 * 255 * SAMPLES / squares), 45);
    raytrace_fixture_close(&fixture);
}

int main(void)
{
    struct CMUnitTest tests[SPD_COUNT];
    for (int i = 0; i < SPD_COUNT; i++)
        tests[i] = (struct CMUnitTest){SPD[i].name, check_scene, NULL, NULL, (void *)&SPD[i]};
    return access(public_file("nff", "balls", ".nff"), R_OK) == 0
               ? cmocka_run_group_tests(tests, NULL, NULL)
               : EXIT_SKIPPED;
}
