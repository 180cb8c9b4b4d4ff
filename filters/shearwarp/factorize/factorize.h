/* Splits the viewing transform into a shear and a warp, for each face of a cube map. */
#ifndef TRC_SHEARWARP_FACTORIZE_FACTORIZE_H
#define TRC_SHEARWARP_FACTORIZE_FACTORIZE_H

#include "shearwarp/factorize/cubemap_face.h"

/* Fills `faces` with those in which something may be visible, and sets `*count`. */
trc_status trc_factorize(const trc_shearwarp_scene *scene,
                         trc_cubemap_face faces[TRC_CUBEMAP_FACES], int *count, trc_error *error);

#endif
