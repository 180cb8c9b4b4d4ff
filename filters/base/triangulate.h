/* Triangulates a convex or concave polygon by ear clipping (Meisters, 1975). */
#ifndef TRC_BASE_TRIANGULATE_H
#define TRC_BASE_TRIANGULATE_H

#include "base/buffer.h"

#include <stdint.h>

enum { TRC_MAX_POLYGON_CORNERS = 65536 };

/* Computes a polygon's normal, with a length of twice its area. It points to the side from which
 * the corners run anticlockwise. */
void trc_polygon_normal(const double (*corners)[3], int count, double normal[3]);

/* Points `triangles` at `count` - 2 triples of indices into `corners`, wound as the polygon is.
 * They stay valid until `scratch` is used again. A self-intersecting polygon gets that many too. */
trc_status trc_triangulate(const double (*corners)[3], int count, trc_buffer *scratch,
                           const int32_t (**triangles)[3], trc_error *error);

#endif
