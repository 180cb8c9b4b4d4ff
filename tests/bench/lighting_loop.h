#ifndef TRC_BENCH_LIGHTING_LOOP_H
#define TRC_BENCH_LIGHTING_LOOP_H

#include "lighting/vertices.h"

enum { LOOP_LIGHTS = 8 };

/* The lights differ only in their positions. */
void light_in_a_loop(const trc_illumination *all, const trc_vertices *vertices, float (*colors)[3]);

#endif
