/* Blends the ranks' intermediate images, up the tree by which the volume was halved. Of two halves,
 * one is wholly in front, and no rank receives more than once for each level. */
#ifndef TRC_SHEARWARP_DISTRIBUTE_SORT_LAST_H
#define TRC_SHEARWARP_DISTRIBUTE_SORT_LAST_H

#include "shearwarp/frame.h"

/* Collective. `frame` has the face that all ranks share, and on rank 0 ends up with the blend. Adds
 * what this rank sends to `*sent_bytes`. */
trc_status trc_blend_ranks(const trc_frame *frame, const trc_sharing *sharing, trc_ranks *ranks,
                           trc_buffer *memory, double *sent_bytes, trc_error *error);

#endif
