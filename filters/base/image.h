/* A view of somebody else's pixels. */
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
    uint8_t *rgba; /* four bytes a pixel, bottom row first, with no gaps */
    int width, height;
    bool straight_alpha; /* as PNG wants; otherwise colours are premultiplied */
} trc_image;

/* Checks a size before the caller allocates pixels for it. */
trc_status trc_image_check_size(int width, int height, trc_error *error);

/* `rgba` is from 0 to 1, and not premultiplied. */
void trc_image_fill(const trc_image *image, const double rgba[4]);

/* Gives each pixel of `target` the nearest one of `source`. */
void trc_image_stretch(const trc_image *source, const trc_image *target);

#ifdef __cplusplus
}
#endif
#endif
