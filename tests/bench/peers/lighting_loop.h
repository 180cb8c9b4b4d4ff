/* A textbook lighting loop: one vertex and one light at a time, in scalar floats, on one thread. */
#ifndef TRC_BENCH_PEERS_LIGHTING_LOOP_H
#define TRC_BENCH_PEERS_LIGHTING_LOOP_H

#include "lighting/vertices.h"

enum { LOOP_LIGHTS = 8 };

/* Lights each vertex with LOOP_LIGHTS spot lights, which must aim at the origin and differ only in
 * their positions. */
void light_in_a_loop(const trc_illumination *illumination, const trc_vertices *vertices,
                     float (*colors)[3]);

#endif
