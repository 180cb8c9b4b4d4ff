/* Haines's procedure on Embree 4, built at its highest quality. */
#ifndef TRC_BENCH_EMBREE_H
#define TRC_BENCH_EMBREE_H

#include "fixtures/raytrace.h"

typedef struct embree embree;

/* Borrows `set`, which has no ellipsoids or planes. Unless `smooth`, it ignores normals. */
embree *embree_open(const raytrace_fixture *fixture, bool smooth);

/* Builds the hierarchy. */
void embree_build(embree *peer);

/* One ray at a time, or in packets of 16. With no `rgba` it leaves the corners unaveraged. */
void embree_render(embree *peer, bool packets, uint8_t *rgba);

void embree_close(embree *peer);

#endif
