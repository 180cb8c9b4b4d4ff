/* Whitted's ray tracer as a textbook has it: in doubles, with every ray tried on every shape. */
#ifndef TRC_TESTS_REFERENCE_RAY_TRACER_H
#define TRC_TESTS_REFERENCE_RAY_TRACER_H

#include "fixtures/raytrace.h"

/* The colour, from 0 to 1, at a point that is so many pixels from the picture's lower left. */
void reference_trace(const raytrace_fixture *fixture, double x, double y, double color[3],
                     trc_ray_counts *counts);

#endif
