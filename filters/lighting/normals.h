/* Computes vertex normals for a surface that has none. Zero an array with a sum for each point,
 * call trc_add_face_normals(), and then trc_finish_normals(). */
#ifndef TRC_LIGHTING_NORMALS_H
#define TRC_LIGHTING_NORMALS_H

#include "base/shapes.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Adds each face's unit normal to the sums of its points. The normal points to the side from which
 * the corners run anticlockwise. A face adds nothing if it has no area, or a corner that is not
 * finite or not a valid index. */
void trc_add_face_normals(const trc_polygons *polygons, float (*sums)[3]);

/* Normalises the sums and multiplies them by `sign`, which is 1, or -1 to flip them. A zero sum
 * stays zero. */
void trc_finish_normals(float (*sums)[3], size_t count, float sign);

/* Adds `normals[i]` to `sums[owners[i]]` for each of `count` normals. This carries normals from an
 * extracted surface back to the points that it came from. An owner is skipped unless it is a whole
 * number from 0 to `sum_count` - 1. */
void trc_add_to_owners(const float (*normals)[3], const double *owners, size_t count,
                       float (*sums)[3], size_t sum_count);

/* Returns the signed volume of a closed surface. It is negative if the faces' normals point
 * inwards. */
double trc_enclosed_volume(const trc_polygons *polygons);

#ifdef __cplusplus
}
#endif
#endif
