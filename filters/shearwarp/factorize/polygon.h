/* Convex polygons, for the parts of an image that need work. */
#ifndef TRC_SHEARWARP_FACTORIZE_POLYGON_H
#define TRC_SHEARWARP_FACTORIZE_POLYGON_H

#include <stdbool.h>

enum { TRC_MOST_CORNERS = 20 };

typedef struct trc_polygon {
    double corners[TRC_MOST_CORNERS][2];
    int count;
} trc_polygon;

/* Keeps the part where line[0] * x + line[1] * y + line[2] >= 0. */
void trc_polygon_clip(trc_polygon *polygon, const double line[3]);

/* For a polygon with corners. */
void trc_polygon_bounds(const trc_polygon *polygon, double low[2], double size[2]);

/* The least and greatest x between two heights; false if the polygon does not reach there. */
bool trc_polygon_span(const trc_polygon *polygon, double low_y, double high_y, double span[2]);

#endif
