/* Interleaves a picture with the translucent surfaces that a view has drawn already.
 *
 * The picture is known up to each surface's depth. Blending the result over the view, as
 * premultiplied colour, gives every surface and every stretch of the picture its right share. */
#ifndef TRC_BASE_LAYERS_H
#define TRC_BASE_LAYERS_H

#include "base/image.h"

#ifdef __cplusplus
extern "C" {
#endif

/* For one pixel. Starts zeroed. */
typedef struct trc_layer_sum {
    float opacity;      /* of the surfaces so far, together */
    float surfaces[3];  /* their colour, together */
    float shortfall[3]; /* what they take from the picture and give back to the view */
} trc_layer_sum;

/* Turns a layer's `depths` into those up to which the picture is needed: no further than
 * `opaque_depths`, and 0 for pixels that are far from the layer. Clears the layer's colour where it
 * is hidden. False if all of it is. */
bool trc_limit_layer(const trc_image *layer, const float *opaque_depths, float *depths);

/* `layer` has straight alpha, and `front` is the picture up to it. */
void trc_add_layer(const trc_image *layer, const trc_image *front, trc_layer_sum *sums);

/* Turns the whole picture into what has to be blended over the view. */
void trc_interleave_layers(const trc_layer_sum *sums, const trc_image *whole);

#ifdef __cplusplus
}
#endif
#endif
