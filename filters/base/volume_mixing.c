#include "base/volume_mixing.h"

#include "base/os/threads.h"

#include <math.h>
#include <stddef.h>

static trc_mixture mix_pixel(uint8_t rgba[4], const float span[2], trc_mixture earlier)
{
    float alpha = (float)rgba[3] / 255, earlier_alpha = earlier.rgba[3] / 255;
    float lengths = (span[1] - span[0]) + (earlier.span[1] - earlier.span[0]) + 1e-9F;
    float centre_offset = (span[0] + span[1] - earlier.span[0] - earlier.span[1]) / 2;
    /* This fraction of the earlier volumes is taken to lie in front of the new one. */
    float in_front = fminf(fmaxf(0.5F + centre_offset / lengths, 0), 1);
    /* The view's blend dims all of the earlier colour by this volume. What lies in front should not
     * be dimmed, so that much is added back. */
    trc_mixture both;
    for (int channel = 0; channel < 4; channel++) {
        float blended = (float)rgba[channel] * (1 - in_front * earlier_alpha) +
                        in_front * alpha * earlier.rgba[channel];
        both.rgba[channel] = blended + (1 - alpha) * earlier.rgba[channel];
        rgba[channel] = (uint8_t)fminf(blended + 0.5F, 255);
    }
    float own_weight = alpha * (1 - in_front * earlier_alpha) / (both.rgba[3] / 255);
    for (int end = 0; end < 2; end++)
        both.span[end] = earlier.span[end] + own_weight * (span[end] - earlier.span[end]);
    return both;
}

void trc_mix_by_depth(const trc_image *picture, const float *spans, const trc_mixture *earlier,
                      trc_mixture *both)
{
    ptrdiff_t count = (ptrdiff_t)picture->width * picture->height;
#pragma omp parallel for num_threads(trc_thread_count())
    for (ptrdiff_t pixel = 0; pixel < count; pixel++) {
        uint8_t *rgba = picture->rgba + 4 * pixel;
        trc_mixture so_far = earlier ? earlier[pixel] : (trc_mixture){0};
        both[pixel] = rgba[3] ? mix_pixel(rgba, spans + 2 * pixel, so_far) : so_far;
    }
}
