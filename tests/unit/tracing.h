/* What the ray tracer's tests share. */
#ifndef TRC_TESTS_TRACING_H
#define TRC_TESTS_TRACING_H

#include "support/scenery.h"
#include "support/set.h"
#include "support/slow_tracer.h"
#include "unit/unit.h"

static inline void must(const set *set, trc_status status)
{
    if (status != TRC_OK)
        fail_msg("%s", set->error.message);
}

static inline void open_text(set *set, const char *text)
{
    must(set, set_parse(set, text, strlen(text)));
}

static inline void open_scenery(set *set, scenery scenery)
{
    char *text = scenery_write(scenery);
    open_text(set, text);
    free(text);
}

static inline void trace(set *set)
{
    must(set, set_trace(set));
}

static inline size_t pixel_count(const set *set)
{
    return (size_t)set->image.width * set->image.height;
}

static inline const uint8_t *pixel_at(const set *set, int x, int y)
{
    return set->image.rgba + 4 * ((size_t)y * set->image.width + x);
}

/* The largest difference of a channel from the slow tracer's, in steps of eight bits. */
static inline double slow_difference(const set *set, int x, int y, trc_ray_counts *counts)
{
    int rays = set->view.sampling == TRC_SAMPLE_CENTER ? 1 : 4;
    double mean[3] = {0}, color[3], largest = 0;
    for (int i = 0; i < rays; i++) {
        slow_trace(set, x + (rays > 1 ? i & 1 : 0.5), y + (rays > 1 ? i >> 1 : 0.5), color, counts);
        for (int channel = 0; channel < 3; channel++)
            mean[channel] += 255 * color[channel] / rays;
    }
    for (int channel = 0; channel < 3; channel++)
        largest = fmax(largest, fabs(mean[channel] - pixel_at(set, x, y)[channel]));
    return largest;
}

#endif
