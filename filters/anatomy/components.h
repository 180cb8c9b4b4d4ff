/* Filters the connected components of a mask. They are found by union-find on its runs. */
#ifndef TRC_ANATOMY_COMPONENTS_H
#define TRC_ANATOMY_COMPONENTS_H

#include "anatomy/cells.h"

/* Consecutive set cells in one row of a mask, from index `first` up to but not including `end`. */
typedef struct trc_mask_run {
    int32_t first, end;
    int32_t component;
} trc_mask_run;

/* Which neighbours connect: all six of a cell, or only the four in its axial slice. */
typedef enum trc_connectivity { TRC_CONNECT_3D, TRC_CONNECT_AXIAL } trc_connectivity;

/* A rule for keeping components. `add` is called for each run, to gather the statistics of its
 * component. `keeps` then judges a component by those statistics. */
typedef struct trc_component_filter {
    trc_connectivity connectivity;
    size_t stats_size; /* the bytes of one component's statistics, which start zeroed */
    void (*add)(const void *context, const trc_mask_run *run, void *stats);
    bool (*keeps)(const void *context, const void *stats);
    const void *context;
} trc_component_filter;

/* Clears the components of `mask` that `filter` does not keep. Unless `kept` is NULL, it is set to
 * whether any component is left. */
trc_status trc_filter_components(const trc_coarse_grid *grid, uint8_t *mask,
                                 const trc_component_filter *filter, bool *kept, trc_error *error);

/* Clears each component of `mask` that has no cell whose byte in `marks` has one of `bits`. */
trc_status trc_keep_marked(const trc_coarse_grid *grid, uint8_t *mask, const uint8_t *marks,
                           uint8_t bits, trc_error *error);

/* Clears each 2D component of `mask` that touches the edge of its axial slice. If the mask is the
 * complement of a shape, the shape's holes are left. */
trc_status trc_keep_enclosed(const trc_coarse_grid *grid, uint8_t *mask, trc_error *error);

#endif
