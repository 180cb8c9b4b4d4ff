/* Helpers for the tests of the ray tracer and the NFF reader. */
#ifndef TRC_TESTS_RAYTRACE_TRACING_H
#define TRC_TESTS_RAYTRACE_TRACING_H

#include "fixtures/random_scenes.h"
#include "fixtures/raytrace.h"
#include "reference/ray_tracer.h"
#include "unit/unit.h"

static inline void must(const raytrace_fixture *fixture, trc_status status)
{
    if (status != TRC_OK)
        fail_msg("%s", fixture->error.message);
}

static inline void open_text(raytrace_fixture *fixture, const char *text)
{
    must(fixture, raytrace_fixture_parse(fixture, text, strlen(text)));
}

static inline void open_random_scene(raytrace_fixture *fixture, random_scene wanted)
{
    char *text = random_scene_write(wanted);
    open_text(fixture, text);
    free(text);
}

static inline void trace(raytrace_fixture *fixture)
{
    must(fixture, raytrace_fixture_trace(fixture));
}

static inline size_t pixel_count(const raytrace_fixture *fixture)
{
    return (size_t)fixture->image.width * fixture->image.height;
}

static inline const uint8_t *pixel_at(const raytrace_fixture *fixture, int x, int y)
{
    return fixture->image.rgba + 4 * ((size_t)y * fixture->image.width + x);
}

/* Returns how far a pixel's worst channel is from the reference ray tracer's, in 8-bit steps. */
static inline double reference_difference(const raytrace_fixture *fixture, int x, int y,
                                          trc_ray_counts *counts)
{
    int rays = fixture->view.sampling == TRC_SAMPLE_CENTER ? 1 : 4;
    double mean[3] = {0}, color[3], largest = 0;
    for (int i = 0; i < rays; i++) {
        reference_trace(fixture, x + (rays > 1 ? i & 1 : 0.5), y + (rays > 1 ? i >> 1 : 0.5), color,
                        counts);
        for (int channel = 0; channel < 3; channel++)
            mean[channel] += 255 * color[channel] / rays;
    }
    for (int channel = 0; channel < 3; channel++)
        largest = fmax(largest, fabs(mean[channel] - pixel_at(fixture, x, y)[channel]));
    return largest;
}

#endif
