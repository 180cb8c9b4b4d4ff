/* The stage that finds the one region around a seed point, for TRC_CONTOUR_REGION. */
#ifndef TRC_CONTOUR_SEED_SEED_H
#define TRC_CONTOUR_SEED_SEED_H

#include "contour/plan/job.h"

typedef struct trc_seeded_region {
    double limits[2]; /* the lowest and highest value that count as the region's */
    double mean;      /* of its samples */
} trc_seeded_region;

/* Finds the region, and rewrites `request` into a request for the lines around it. The request then
 * points into `region` and `job`, which must outlive it. */
trc_status trc_isolate_region(trc_contourer *job, trc_contour_request *request,
                              trc_seeded_region *region, trc_error *error);

#endif
