/* The slow, obvious volume renderer that shear-warp is tested against. It works in doubles, steps
 * a quarter of a voxel, classifies each sample after interpolating it, and skips nothing. */
#ifndef TRC_TESTS_REFERENCE_RAY_CASTER_H
#define TRC_TESTS_REFERENCE_RAY_CASTER_H

#include "shearwarp/shearwarp.h"

/* Premultiplied RGBA over the view's background. `volume` holds one component of int16_t or
 * float, and the rows of the maps are in order. */
void cast_ray(const trc_volume *volume, const trc_shearwarp_view *view, const trc_image *image,
              int x, int y, double rgba[4]);

typedef struct agreement {
    double psnr; /* in dB, of the colours, over the pixels that either picture covers */
    double alpha_psnr;
    double covered; /* the share of such pixels */
} agreement;

/* Compares every `stride`th pixel of every `stride`th row. */
agreement compare_with_ray_caster(const trc_volume *volume, const trc_shearwarp_view *view,
                                  const trc_image *image, int stride);

#endif
