/* Composites the pictures of several overlapping volumes by depth. A view only blends each picture
 * over the previous ones, so each is corrected first for what should lie in front of it. */
#ifndef TRC_BASE_VOLUME_MIXING_H
#define TRC_BASE_VOLUME_MIXING_H

#include "base/image.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One pixel of all the volumes drawn so far. A zeroed one is empty. */
typedef struct trc_mixture {
    float rgba[4]; /* premultiplied, from 0 to 255 */
    float span[2]; /* the near and far depths, between which its opacity counts as evenly spread */
} trc_mixture;

/* Corrects the premultiplied `picture` in place, for blending over a view that already shows
 * `earlier`. Writes the mixture of the two to `both`. `spans` has the picture's near and far depth
 * for each pixel. `earlier` is NULL for the first volume. */
void trc_mix_by_depth(const trc_image *picture, const float *spans, const trc_mixture *earlier,
                      trc_mixture *both);

#ifdef __cplusplus
}
#endif
#endif
