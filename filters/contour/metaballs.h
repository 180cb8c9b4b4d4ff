/* A field of drifting blobs, to try contours on. */
#ifndef TRC_CONTOUR_METABALLS_H
#define TRC_CONTOUR_METABALLS_H

#include "base/parallel.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { TRC_MAX_METABALLS = 1000 };

typedef struct trc_metaballs {
    /* The field's width and height in samples, the number of balls, and the random seed. */
    int size[2], count, seed;
    double radius; /* the largest radius, as a fraction (up to 1) of the shorter side */
    double time;   /* the motion repeats with a period of 1 */
} trc_metaballs;

/* Checks the options. Call it before allocating the field. */
trc_status trc_metaballs_check(const trc_metaballs *balls, trc_error *error);

/* Fills `field`, which has `size[0]` times `size[1]` floats. Each ball adds its squared radius
 * divided by the squared distance, so the field is 1 at the rim of a lone ball. The sum is clamped
 * to 2. */
trc_status trc_metaballs_fill(const trc_metaballs *balls, float *field, trc_progress progress,
                              trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
