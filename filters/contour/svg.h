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
    bool patient;                  /* whether the world runs to a patient's left, back and head */
} trc_drawing;

/* A group for each slice, with a path for each value. It is seen along the nearest axis of the
 * world: from +z with y up, or from -y or +x with z up. A patient's axial slices are seen from the
 * feet, with the front up, and letters at the edges name the directions. */
trc_status trc_write_svg(const char *path, const trc_drawing *drawing, trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
