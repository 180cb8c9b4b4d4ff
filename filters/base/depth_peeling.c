#include "base/depth_peeling.h"

#include "base/box.h"
#include "base/os/threads.h"

#include <math.h>

bool trc_limit_layer(const trc_image *layer, const float *opaque_depths, float *depths)
{
    enum { MARGIN = 16 }; /* in pixels, for a renderer whose rays are further apart than pixels */
    trc_box shown = {0}, all = {{0, 0, 0}, {layer->width, layer->height, 1}};
    size_t pixel = 0;
    TRC_FOR_BOX (at, all) {
        if (depths[pixel] < opaque_depths[pixel]) {
            shown = trc_box_unite(shown, (trc_box){{at[0], at[1], 0}, {at[0] + 1, at[1] + 1, 1}});
        } else {
            depths[pixel] = opaque_depths[pixel];
            layer->rgba[4 * pixel + 3] = 0;
        }
        pixel++;
    }
    trc_box needed = trc_box_grow(shown, MARGIN);
    pixel = 0;
    TRC_FOR_BOX (at, all) {
        depths[pixel] = trc_box_holds(needed, at) ? depths[pixel] : 0;
        pixel++;
    }
    return !trc_box_is_empty(shown);
}

/* A surface that contributes to a pixel with weight w dims the picture behind it by w. The surface
 * itself should be dimmed only by the picture in front of it, but the final blend dims it by the
 * whole picture. The sums make up for both. */
void trc_add_layer(const trc_image *layer, const trc_image *front, trc_layer_sum *sums)
{
    ptrdiff_t count = (ptrdiff_t)layer->width * layer->height;
#pragma omp parallel for num_threads(trc_thread_count())
    for (ptrdiff_t pixel = 0; pixel < count; pixel++) {
        const uint8_t *surface = layer->rgba + 4 * pixel, *before = front->rgba + 4 * pixel;
        trc_layer_sum *sum = &sums[pixel];
        float weight = (1 - sum->opacity) * (float)surface[3] / 255;
        sum->opacity += weight;
        for (int channel = 0; channel < 3; channel++) {
            sum->surfaces[channel] += weight * (float)surface[channel];
            sum->shortfall[channel] +=
                weight * ((float)before[channel] - (float)(before[3] * surface[channel]) / 255);
        }
    }
}

void trc_interleave_layers(const trc_layer_sum *sums, const trc_image *whole)
{
    ptrdiff_t count = (ptrdiff_t)whole->width * whole->height;
#pragma omp parallel for num_threads(trc_thread_count())
    for (ptrdiff_t pixel = 0; pixel < count; pixel++) {
        uint8_t *rgba = whole->rgba + 4 * pixel;
        const trc_layer_sum *sum = &sums[pixel];
        for (int channel = 0; channel < 3; channel++) {
            float color = (1 - sum->opacity) * (float)rgba[channel] + sum->shortfall[channel] +
                          sum->surfaces[channel] * (float)rgba[3] / 255;
            rgba[channel] = (uint8_t)fminf(fmaxf(color + 0.5F, 0), 255);
        }
    }
}
