/* Stage. */
#ifndef TRC_SHEARWARP_WARP_WARP_H
#define TRC_SHEARWARP_WARP_WARP_H

#include "shearwarp/frame.h"

enum { TRC_WARP_BAND = 16 };

/* Warps the intermediate image into one band of TRC_WARP_BAND rows of the picture. */
TRC_DECLARE_KERNEL(trc_warp_band);

#endif
