/* Finds the outline of a flat mesh, or joins loose segments, from their edges alone. */
#ifndef TRC_CONTOUR_SVG_OUTLINES_H
#define TRC_CONTOUR_SVG_OUTLINES_H

#include "base/list.h"

#include <stdint.h>

/* Start with the lists zeroed, and `heads` filled with -1. */
typedef struct trc_outlines {
    const double (*points)[2];
    int32_t *heads; /* for each point, the first edge in its linked list */
    trc_list edges;
    /* The result, as int32_t: each path's point indices, and then -1. A closed path repeats its
     * first point. */
    trc_list paths;
} trc_outlines;

/* Adds a directed edge. With `cancels`, edges that run back along each other cancel out, even at a
 * T-junction, so that only a mesh's outline is left. Returns false if memory runs out. */
bool trc_outlines_add(trc_outlines *outlines, int32_t from, int32_t to, bool cancels);

/* Joins the edges into `paths`, which it replaces, and then clears the edges. Returns false if
 * memory runs out. */
bool trc_outlines_trace(trc_outlines *outlines);

#endif
