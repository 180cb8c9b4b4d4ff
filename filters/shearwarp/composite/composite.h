/* The shear, which composites the slices, front to back, into the intermediate image. The job of
 * both kernels is a trc_frame, and their items are tiles, counted row by row. */
#ifndef TRC_SHEARWARP_COMPOSITE_COMPOSITE_H
#define TRC_SHEARWARP_COMPOSITE_COMPOSITE_H

#include "shearwarp/frame.h"

/* Composites one tile of the intermediate image. */
TRC_DECLARE_KERNEL(trc_composite_tile);

/* Applies the transfer functions to one tile of an intensity projection, once the ranks have merged
 * their values. */
TRC_DECLARE_KERNEL(trc_classify_tile);

#endif
