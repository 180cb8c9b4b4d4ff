/* Finds the organ or the lesion around a point of a slice. */
#ifndef TRC_CONTOUR_SEED_ORGAN_H
#define TRC_CONTOUR_SEED_ORGAN_H

#include "base/status.h"
#include "contour/seed/mask.h"

typedef struct trc_organ_search {
    trc_slice_grid grid; /* its spacing is in millimetres for a CT, and otherwise in samples */
    const double *values;
    size_t seed;                 /* the index of the sample that was clicked */
    bool hounsfield;             /* whether the values are those of a CT */
    double window[2], tolerance; /* see trc_contour_request */

    /* The result is the mask `inside`, which the caller allocates, and the lowest and highest value
     * of the region. Its outline is most accurate where the values cross those limits. */
    uint8_t *inside;
    double limits[2];
} trc_organ_search;

/* Fills in `inside` and `limits`. Fails if no edge surrounds the seed. */
trc_status trc_find_organ(trc_organ_search *search, trc_error *error);

#endif
