/* A field of drifting blobs, to try contours on. */
#ifndef TRC_CONTOUR_METABALLS_H
#define TRC_CONTOUR_METABALLS_H

#include "base/parallel.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { TRC_MAX_METABALLS = 1000 };

typedef struct trc_metaballs {
    int size[2], count, seed;
    double radius; /* of the largest, as a share of the shorter side */
    double time;   /* the motion repeats after 1 */
} trc_metaballs;

trc_status trc_metaballs_check(const trc_metaballs *balls, trc_error *error);

/* Each ball adds its radius squared over the distance squared, so that it is 1 at the rim of a lone
 * ball. The sum is cut off at 2. */
trc_status trc_metaballs_fill(const trc_metaballs *balls, float *field, trc_progress progress,
                              trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
