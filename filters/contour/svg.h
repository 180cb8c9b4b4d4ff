/* Writes contours as Scalable Vector Graphics. One unit of the world becomes a millimetre. */
#ifndef TRC_CONTOUR_SVG_H
#define TRC_CONTOUR_SVG_H

#include "base/shapes.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct trc_drawing {
    /* The cells of each slice must lie in one plane, and those planes must be parallel. */
    trc_polygons cells;
    /* Whether the cells are polygons, which merge into filled outlines, rather than lines. */
    bool filled;
    /* Each cell's contour value and slice number. Either may be NULL, which means all 0. */
    const double *values, *slices;
    /* Whether the world's axes run to a patient's left, back and head (LPS). */
    bool patient;
} trc_drawing;

/* Writes the file `path`, with a group for each slice and a path for each value. If it fails, an
 * existing file is left as it was.
 *
 * The view is along the world axis nearest to the slices' normal: from +z with y up, or from -y or
 * +x with z up. A patient's axial slices are seen from the feet, with the front up. For a patient,
 * letters at the edges name the directions. */
trc_status trc_write_svg(const char *path, const trc_drawing *drawing, trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
