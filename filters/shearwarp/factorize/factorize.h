/* Stage. */
#ifndef TRC_SHEARWARP_FACTORIZE_FACTORIZE_H
#define TRC_SHEARWARP_FACTORIZE_FACTORIZE_H

#include "shearwarp/factorize/cubemap_face.h"

/* Gives the faces in which something may be visible. */
trc_status trc_factorize(const trc_scene *scene, trc_face faces[TRC_FACES], int *count,
                         trc_error *error);

#endif
