/* Finds the outline of a flat mesh, or joins loose segments, from their edges alone. */
#ifndef TRC_CONTOUR_OUTLINES_H
#define TRC_CONTOUR_OUTLINES_H

#include "base/list.h"

#include <stdint.h>

/* The lists start zeroed, and `heads` as -1 for each point. */
typedef struct trc_outlines {
    const double (*points)[2];
    int32_t *heads;
    trc_list edges;
    trc_list
        paths; /* of int32_t: each path's points and then -1. A closed one repeats its first. */
} trc_outlines;

/* With `cancels`, edges that run back along each other do so, even at a T-junction. These two are
 * false if memory runs out. */
bool trc_outlines_add(trc_outlines *outlines, int32_t from, int32_t to, bool cancels);

/* Replaces `paths` by those of the edges, and forgets the edges. */
bool trc_outlines_trace(trc_outlines *outlines);

#endif
