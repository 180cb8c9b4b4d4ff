/* Stage. */
#ifndef TRC_SHEARWARP_COMPOSITE_COMPOSITE_H
#define TRC_SHEARWARP_COMPOSITE_COMPOSITE_H

#include "shearwarp/frame.h"

/* Composites one tile of the intermediate image; tiles are counted row by row. */
TRC_DECLARE_KERNEL(trc_composite_tile);

/* Gives one tile of unclassified rays their colours. */
TRC_DECLARE_KERNEL(trc_classify_tile);

#endif
