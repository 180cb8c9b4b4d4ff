/* Sort-last compositing: merges the ranks' intermediate images, from the leaves of the k-d tree to
 * its root. At each node one half is wholly in front of the other, and a rank receives at most one
 * image for each level. */
#ifndef TRC_SHEARWARP_DISTRIBUTE_SORT_LAST_H
#define TRC_SHEARWARP_DISTRIBUTE_SORT_LAST_H

#include "shearwarp/frame.h"

/* Merges all ranks' intermediate images into that of rank 0. It is collective, and `frame` must
 * have the unconfined face, which is the same on all ranks. `memory` is working space. The bytes
 * that this rank sends are added to `*sent_bytes`. */
trc_status trc_sort_last_composite(const trc_frame *frame, const trc_sharing *sharing,
                                   trc_ranks *ranks, trc_buffer *memory, double *sent_bytes,
                                   trc_error *error);

#endif
