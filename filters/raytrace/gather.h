/* Copies the surfaces of all MPI ranks to every rank, since a ray may hit any of them. */
#ifndef TRC_RAYTRACE_GATHER_H
#define TRC_RAYTRACE_GATHER_H

#include "base/list.h"
#include "raytrace/world.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The result of a gather. Pass it zeroed, and free it afterwards, even on failure. */
typedef struct trc_gathered {
    trc_list items;  /* parts or materials, in rank order; this rank's own arrays are borrowed */
    trc_list blocks; /* the allocations that hold the other ranks' arrays */
    int first_own;   /* the index of this rank's first item */
} trc_gathered;

/* Gathers every rank's parts. It is collective. `ranks` is NULL for a single process. */
trc_status trc_gather_parts(trc_ranks *ranks, const trc_part *parts, int count, trc_gathered *all,
                            trc_error *error);

/* Gathers every rank's materials in the same way. `polygons` has the mesh of each material, of
 * which only the counts of points and faces are read. */
trc_status trc_gather_materials(trc_ranks *ranks, const trc_coat *materials,
                                const trc_polygons *polygons, int count, trc_gathered *all,
                                trc_error *error);

void trc_gathered_free(trc_gathered *all);

#ifdef __cplusplus
}
#endif
#endif
