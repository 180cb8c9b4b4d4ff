/* The renderer's checked and sorted copy of a trc_map. */
#ifndef TRC_SHEARWARP_CLASSIFY_TRANSFER_FUNCTION_H
#define TRC_SHEARWARP_CLASSIFY_TRANSFER_FUNCTION_H

#include "base/buffer.h"
#include "shearwarp/shearwarp.h"

typedef struct trc_knot {
    double value, amounts[3];
    size_t row; /* in the map */
} trc_knot;

/* Starts zeroed. */
typedef struct trc_curve {
    trc_buffer knots;
    int count;
} trc_curve;

/* Takes a map with `channels` amounts to a row, and sets `*changed` if it differs from the last. */
trc_status trc_curve_update(trc_curve *curve, trc_map map, int channels, const char *name,
                            bool *changed, trc_error *error);

/* For a curve with knots. Values must not fall from one call to the next with the same `*cursor`,
 * which starts at zero. */
trc_knot trc_curve_evaluate(const trc_curve *curve, double value, int *cursor);

#endif
