/* Convex 2D polygons, which outline the part of an image that needs drawing. */
#ifndef TRC_SHEARWARP_FACTORIZE_POLYGON_H
#define TRC_SHEARWARP_FACTORIZE_POLYGON_H

#include <stdbool.h>

enum { TRC_MAX_CONVEX_CORNERS = 20 };

typedef struct trc_polygon {
    double corners[TRC_MAX_CONVEX_CORNERS][2];
    int count;
} trc_polygon;

/* Keeps the part where line[0] * x + line[1] * y + line[2] >= 0. */
void trc_polygon_clip(trc_polygon *polygon, const double line[3]);

/* Finds the bounding box of a polygon, which must have a corner. */
void trc_polygon_bounds(const trc_polygon *polygon, double low[2], double size[2]);

/* Finds the polygon's least and greatest x between `low_y` and `high_y`. Returns false if it does
 * not reach there. */
bool trc_polygon_span(const trc_polygon *polygon, double low_y, double high_y, double span[2]);

#endif
