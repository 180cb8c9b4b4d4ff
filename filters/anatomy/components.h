/* Connected components of a mask, by union-find on its runs. */
#ifndef TRC_ANATOMY_COMPONENTS_H
#define TRC_ANATOMY_COMPONENTS_H

#include "anatomy/cells.h"

/* Neighbouring cells of the mask in one row, from `first` up to but not including `end`. */
typedef struct trc_run {
    int32_t first, end;
    int32_t component;
} trc_run;

/* Which neighbours connect: the six across a cell's faces, or the four in its axial layer. */
typedef enum trc_connectivity { TRC_CONNECT_IN_SPACE, TRC_CONNECT_IN_LAYERS } trc_connectivity;

/* Chooses among the components of a mask. */
typedef struct trc_component_filter {
    trc_connectivity connectivity;
    size_t tally_size; /* of what `add` fills for each component, which starts zeroed */
    void (*add)(const void *context, const trc_run *run, void *tally);
    bool (*keeps)(const void *context, const void *tally);
    const void *context;
} trc_component_filter;

/* Clears the components of `mask` that `filter` does not keep. `kept` may be NULL, or gets whether
 * any is left. */
trc_status trc_filter_components(const trc_cell_grid *grid, uint8_t *mask,
                                 const trc_component_filter *filter, bool *kept, trc_error *error);

/* Keeps of `mask` only what touches no edge of its axial layer: the holes in its complement. */
trc_status trc_keep_enclosed(const trc_cell_grid *grid, uint8_t *mask, trc_error *error);

#endif
