/* An 8-bit RGBA image whose pixels belong to the caller. */
#ifndef TRC_BASE_IMAGE_H
#define TRC_BASE_IMAGE_H

#include "base/status.h"

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { TRC_MAX_IMAGE_SIDE = 16384 };

typedef struct trc_image {
    uint8_t *rgba; /* four bytes a pixel, bottom row first, with no padding */
    int width, height;
    bool straight_alpha; /* true for straight alpha, as in PNG; false for premultiplied */
} trc_image;

/* Fails unless each side is from 1 to TRC_MAX_IMAGE_SIDE. Call it before allocating pixels. */
trc_status trc_image_check_size(int width, int height, trc_error *error);

/* Sets every pixel to one colour. `rgba` runs from 0 to 1, and is not premultiplied. */
void trc_image_fill(const trc_image *image, const double rgba[4]);

/* Resizes `source` into `target`, with nearest-neighbour sampling. */
void trc_image_stretch(const trc_image *source, const trc_image *target);

#ifdef __cplusplus
}
#endif
#endif
