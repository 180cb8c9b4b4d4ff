/* Mixes the pictures of several volumes by depth, although a view blends each over the last. */
#ifndef TRC_BASE_MIXTURE_H
#define TRC_BASE_MIXTURE_H

#include "base/image.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One pixel of all the volumes so far. Starts zeroed. */
typedef struct trc_mixture {
    float rgba[4]; /* premultiplied, up to 255 */
    float span[2]; /* the depths between which its opacity is taken to be spread evenly */
} trc_mixture;

/* Turns the premultiplied `picture` into what has to be blended over a view that holds `earlier`,
 * and gives the mixture of both. `spans` has two depths for each pixel; `earlier` may be NULL. */
void trc_mix_by_depth(const trc_image *picture, const float *spans, const trc_mixture *earlier,
                      trc_mixture *both);

#ifdef __cplusplus
}
#endif
#endif
