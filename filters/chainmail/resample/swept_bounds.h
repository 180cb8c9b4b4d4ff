/* Finds which cells of each brick move, and which voxels they can land on. */
#ifndef TRC_CHAINMAIL_RESAMPLE_SWEPT_BOUNDS_H
#define TRC_CHAINMAIL_RESAMPLE_SWEPT_BOUNDS_H

#include "chainmail/resample/embedding.h"

/* Does that for one layer of bricks. The job is a trc_embedding_job whose ghosts have moved. */
TRC_DECLARE_KERNEL(trc_find_swept_bounds);

#endif
