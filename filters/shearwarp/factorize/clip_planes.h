/* Finds the planes at which rays begin and end: the sides of the volume and of the cropping box,
 * and the camera's near and far planes. */
#ifndef TRC_SHEARWARP_FACTORIZE_CLIP_PLANES_H
#define TRC_SHEARWARP_FACTORIZE_CLIP_PLANES_H

#include "shearwarp/factorize/cubemap_face.h"

/* Finds a box, in grid coordinates, around all that may be visible. Returns false if nothing is. */
bool trc_visible_box(const trc_shearwarp_scene *scene, trc_cuboid *box);

/* Sets the clip planes, far plane and eye distance of `face`. The three matrices transform from its
 * coordinates. */
void trc_build_clip_planes(const trc_shearwarp_scene *scene, const trc_matrix *to_index,
                           const trc_matrix *to_volume, const trc_matrix *to_clip,
                           trc_cubemap_face *face);

#endif
