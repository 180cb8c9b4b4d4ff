/* Writes contours as Scalable Vector Graphics, at a millimetre to the unit. */
#ifndef TRC_CONTOUR_SVG_H
#define TRC_CONTOUR_SVG_H

#include "base/shapes.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct trc_drawing {
    trc_polygons cells;            /* each slice's in one plane, and the planes parallel */
    bool filled;                   /* polygons, of which the outline is drawn; otherwise lines */
    const double *values, *slices; /* for each cell; either may be NULL */
} trc_drawing;

/* A group for each slice, with a path for each value. It is seen along the nearest axis of the
 * world: from +z with y up, or from -y or +x with z up. */
trc_status trc_write_svg(const char *path, const trc_drawing *drawing, trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
