/* Whitted's ray tracer as a textbook has it: in doubles, with every ray tried on every shape. */
#ifndef TRC_TESTS_SLOW_TRACER_H
#define TRC_TESTS_SLOW_TRACER_H

#include "support/set.h"

/* The colour, from 0 to 1, at a point that is so many pixels from the picture's lower left. */
void slow_trace(const set *set, double x, double y, double color[3], trc_ray_counts *counts);

#endif
