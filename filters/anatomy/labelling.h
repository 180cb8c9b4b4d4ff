/* The two passes of trc_label_tissues(). */
#ifndef TRC_ANATOMY_LABELLING_H
#define TRC_ANATOMY_LABELLING_H

#include "anatomy/cells.h"
#include "anatomy/tissues.h"

enum { TRC_THICKEST_SKIN = 6 }; /* in voxels */

typedef struct trc_labelling {
    const trc_anatomy *anatomy;
    const uint8_t *brain;       /* a mask of cells */
    trc_volume scan;            /* holds all of `around` */
    trc_box own, around;        /* the voxels to label, and those whose air can give them skin */
    int skin[3];                /* its thickness along each axis, in voxels */
    uint8_t *skinless, *labels; /* for `around`, and for `own` */
} trc_labelling;

/* The job is a trc_labelling. The first fills a slice of `skinless`, and the second one of
 * `labels`. */
TRC_DECLARE_KERNEL(trc_label_slice);
TRC_DECLARE_KERNEL(trc_add_skin);

#endif
