/* The slow, obvious volume renderer that shear-warp is tested against. It works in doubles, steps
 * a quarter of a voxel, classifies each sample after interpolating it, and skips nothing. From
 * every sample it marches a ray to each light for shadows, and 256 for ambient occlusion. */
#ifndef TRC_TESTS_REFERENCE_RAY_CASTER_H
#define TRC_TESTS_REFERENCE_RAY_CASTER_H

#include "shearwarp/shearwarp.h"

/* Computes pixel (x, y) as premultiplied RGBA over the view's background. `volume` must hold one
 * component of int16_t or float, and the transfer functions' rows must be in order. With ambient
 * occlusion, `view` must give its distance. */
void cast_ray(const trc_volume *volume, const trc_shearwarp_view *view, const trc_image *image,
              int x, int y, double rgba[4]);

typedef struct agreement {
    double psnr; /* in dB, of the colours, over the pixels that either picture covers */
    double alpha_psnr;
    double covered; /* the fraction of all pixels that either picture covers */
} agreement;

/* Compares `image` with the ray caster at every `stride`th pixel of every `stride`th row. */
agreement compare_with_ray_caster(const trc_volume *volume, const trc_shearwarp_view *view,
                                  const trc_image *image, int stride);

#endif
