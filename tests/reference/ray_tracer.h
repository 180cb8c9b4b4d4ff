/* The reference ray tracer: Whitted's recursion in double precision, with no BVH. It tests every
 * ray against every shape. */
#ifndef TRC_TESTS_REFERENCE_RAY_TRACER_H
#define TRC_TESTS_REFERENCE_RAY_TRACER_H

#include "fixtures/raytrace.h"

/* Sets `color`, from 0 to 1, for the ray at (x, y) pixels from the picture's lower left corner, and
 * adds to `counts`. */
void reference_trace(const raytrace_fixture *fixture, double x, double y, double color[3],
                     trc_ray_counts *counts);

#endif
