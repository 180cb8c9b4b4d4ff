/* Composites a rendered picture, such as a volume, with translucent surfaces that the view has
 * already drawn.
 *
 * The surfaces are depth-peeled into layers, front to back. For each layer, the caller renders the
 * picture up to that layer's depth and calls trc_add_layer(). trc_interleave_layers() then corrects
 * the whole picture, so that blending it over the view gives the same result as compositing
 * everything in depth order. */
#ifndef TRC_BASE_DEPTH_PEELING_H
#define TRC_BASE_DEPTH_PEELING_H

#include "base/image.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What the layers so far add up to at one pixel. Zero it before the first layer. */
typedef struct trc_layer_sum {
    float opacity;      /* the surfaces' combined opacity, from 0 to 1 */
    float surfaces[3];  /* their combined premultiplied colour, from 0 to 255 */
    float shortfall[3]; /* a correction for the picture's colour that lies in front of them */
} trc_layer_sum;

/* Turns a layer's `depths` into the depths up to which the picture has to be rendered for it. They
 * are no further than `opaque_depths`, and 0 for pixels far from the layer. Makes the layer
 * transparent where opaque surfaces hide it, and returns false if they hide all of it. */
bool trc_limit_layer(const trc_image *layer, const float *opaque_depths, float *depths);

/* Adds the next layer to `sums`. `layer` has straight alpha. `front` is the premultiplied picture,
 * rendered up to the layer's depth. */
void trc_add_layer(const trc_image *layer, const trc_image *front, trc_layer_sum *sums);

/* Corrects `whole`, the premultiplied picture at full depth, in place for blending over the
 * view. */
void trc_interleave_layers(const trc_layer_sum *sums, const trc_image *whole);

#ifdef __cplusplus
}
#endif
#endif
