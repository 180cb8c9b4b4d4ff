/* Describes the light volume and the labels to the compositing kernel, for the frame's face. */
#ifndef TRC_SHEARWARP_LOOKUPS_H
#define TRC_SHEARWARP_LOOKUPS_H

#include "shearwarp/renderer.h"

/* Sets the frame's `light` and `labels`. */
void trc_describe_lookups(const trc_shearwarp *renderer, trc_frame *frame);

#endif
