/* Gives every rank the surfaces of all, since a ray may go anywhere. */
#ifndef TRC_RAYTRACE_GATHER_H
#define TRC_RAYTRACE_GATHER_H

#include "base/list.h"
#include "raytrace/world.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Starts zeroed, and has to be freed after a failure too. */
typedef struct trc_gathered {
    trc_list items;  /* in the order of the ranks; this rank's own are borrowed */
    trc_list blocks; /* that the others point into */
    int first_own;
} trc_gathered;

/* Both are collective. `ranks` may be NULL. */
trc_status trc_gather_parts(trc_ranks *ranks, const trc_part *parts, int count, trc_gathered *all,
                            trc_error *error);

/* `polygons` are those that the coats are for, and only their counts are read. */
trc_status trc_gather_coats(trc_ranks *ranks, const trc_coat *coats, const trc_polygons *polygons,
                            int count, trc_gathered *all, trc_error *error);

void trc_gathered_free(trc_gathered *all);

#ifdef __cplusplus
}
#endif
#endif
