/* Where rays begin and end: at the volume's sides, the cropping box and the clipping planes. */
#ifndef TRC_SHEARWARP_FACTORIZE_CLIP_PLANES_H
#define TRC_SHEARWARP_FACTORIZE_CLIP_PLANES_H

#include "shearwarp/factorize/cubemap_face.h"

/* In grid coordinates, around all that may be visible. False if nothing is. */
bool trc_visible_box(const trc_scene *scene, trc_cuboid *box);

/* The matrices are from the coordinates of `face`. */
void trc_build_walls(const trc_scene *scene, const trc_matrix *to_index,
                     const trc_matrix *to_volume, const trc_matrix *to_clip, trc_face *face);

#endif
