#ifndef TRC_ANATOMY_CLEAN_H
#define TRC_ANATOMY_CLEAN_H

#include "anatomy/envelope.h"

typedef struct trc_table_removal {
    const trc_coarse_grid *grid;
    const uint8_t *zones; /* a trc_zone for each cell, or NULL if there is no table */
    const trc_volume *scan;
    trc_volume surroundings; /* the scan, with a halo that no climb leaves */
    double steps[3];         /* the length of a step along each axis, in millimetres */
    char *target;
} trc_table_removal;

/* The job is a trc_table_removal, and the items are the slices that its scan holds. */
TRC_DECLARE_KERNEL(trc_clean_slice);

#endif
