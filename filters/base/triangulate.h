/* Cuts a polygon, concave or not, into triangles by clipping ears (Meisters, 1975). */
#ifndef TRC_BASE_TRIANGULATE_H
#define TRC_BASE_TRIANGULATE_H

#include "base/buffer.h"

#include <stdint.h>

enum { TRC_MAX_POLYGON_CORNERS = 65536 };

/* Twice the area, times the normal of the side from which the corners run anticlockwise. */
void trc_polygon_normal(const double (*corners)[3], int count, double normal[3]);

/* Points `triangles` at `count` - 2 rows of three corner numbers, wound as the polygon is. They
 * lie in `scratch`. A polygon that crosses itself still gets that many. */
trc_status trc_triangulate(const double (*corners)[3], int count, trc_buffer *scratch,
                           const int32_t (**triangles)[3], trc_error *error);

#endif
