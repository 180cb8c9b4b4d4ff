/* A small volume of doubles, and its contours. */
#ifndef TRC_TESTS_SLAB_H
#define TRC_TESTS_SLAB_H

#include "contour/contour.h"

/* `request` points into the struct, so it must not be copied. */
typedef struct slab {
    double *samples, values[8];
    trc_contour_request request;
    trc_contourer *contourer;
    trc_contour_summary summary;
    trc_contours out;
    trc_error error;
} slab;

/* Of zeros, with the one value 0.5. */
void slab_open(slab *slab, int width, int height, int depth);
trc_status slab_run(slab *slab);
void slab_close(slab *slab);

/* Signed, as seen from +z: of a triangle, or between a line and the origin. */
double slab_cell_area(const slab *slab, size_t cell);

/* Of the cells or the regions with `value`. */
double slab_area(const slab *slab, double value);
double slab_region_area(const slab *slab, double value);
double slab_length(const slab *slab);

/* Of the first slice: the area at or above `level`, a cell at a time, by clipping. */
double slow_area_above(const slab *slab, double level);

#endif
