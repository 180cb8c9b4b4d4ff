/* Finds the organ or the lesion around a point of a slice. */
#ifndef TRC_CONTOUR_ORGAN_H
#define TRC_CONTOUR_ORGAN_H

#include "base/status.h"
#include "contour/flood.h"

typedef struct trc_organ_search {
    trc_plane_grid grid; /* a CT's spacing is in millimetres, and any other in samples */
    const double *values;
    size_t seed;
    bool hounsfield;
    double window[2], tolerance; /* see trc_contour_request */

    /* The result. Its border is best drawn where the values cross the limits. */
    uint8_t *inside;
    double limits[2];
} trc_organ_search;

/* Fails if what is around the seed has no edge. */
trc_status trc_find_organ(trc_organ_search *search, trc_error *error);

#endif
