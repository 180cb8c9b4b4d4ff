/* The warp, which resamples the intermediate image into the picture. */
#ifndef TRC_SHEARWARP_WARP_WARP_H
#define TRC_SHEARWARP_WARP_WARP_H

#include "shearwarp/frame.h"

enum { TRC_WARP_BAND = 16 };

/* Draws one band of TRC_WARP_BAND rows of the picture, which must already hold the background. The
 * job is a trc_frame. */
TRC_DECLARE_KERNEL(trc_warp_band);

#endif
