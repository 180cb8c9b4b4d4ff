/* The planning stage, which turns a request into a job. */
#ifndef TRC_CONTOUR_PLAN_PLAN_H
#define TRC_CONTOUR_PLAN_PLAN_H

#include "contour/plan/job.h"

/* Checks the request's axis. For a volume that is one voxel thick, it chooses the thin axis. */
trc_status trc_contour_choose_axis(trc_contour_request *request, trc_error *error);

/* Checks the request, and fills in the job's members down to `simd`. It is collective if ranks hold
 * the volume. */
trc_status trc_contourer_plan(trc_contourer *job, const trc_contour_request *request,
                              trc_error *error);

#endif
