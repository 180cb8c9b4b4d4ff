/* A loop's points as flat arrays, for vector loops. Only kernels may include this. */
#ifndef TRC_CONTOUR_MEASURE_RING_H
#define TRC_CONTOUR_MEASURE_RING_H

#include "contour/join/join.h"

/* The points lie in a plane with the world's lengths, relative to `origin`. Index -1 holds a copy
 * of the last point, so that a loop over the edges needs no wrap-around. */
typedef struct trc_contour_ring {
    double *x, *y; /* NULL if memory ran out */
    ptrdiff_t count;
    trc_slice_point origin; /* in the slice's own x and y */
} trc_contour_ring;

/* Gathers the loop that starts at chain `node` into the thread's scratch memory. With
 * `all_outer_loops`, it appends the outer loops that follow it in the region's list. */
trc_contour_ring TRC_KERNEL(trc_gather_ring)(const trc_layer_loops *loops, int32_t node,
                                             bool all_outer_loops);

/* Returns the greatest distance between two points of a gathered ring. It overwrites the points. */
double TRC_KERNEL(trc_ring_diameter)(trc_contour_ring ring);

#endif
