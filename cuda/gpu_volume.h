/* Composites a shear-warp renderer's slices on a GPU, which keeps a copy of its voxels. */
#ifndef TRC_CUDA_GPU_VOLUME_H
#define TRC_CUDA_GPU_VOLUME_H

#include "shearwarp/shearwarp.h"

#ifdef __cplusplus
extern "C" {
#endif

/* It serves one renderer only. */
typedef struct trc_gpu_volume trc_gpu_volume;

/* Fails, with the cause, if there is no GPU to use. */
trc_status trc_gpu_volume_create(trc_gpu_volume **copy, trc_error *error);

/* For a view. An `optional` one that has failed, as when the volume does not fit, frees its memory
 * and leaves all later pictures to the CPU. */
trc_compositor trc_gpu_volume_compositor(trc_gpu_volume *copy, bool optional);

/* Why an optional compositor has left the pictures to the CPU, or NULL if it has not. */
const trc_error *trc_gpu_volume_failure(const trc_gpu_volume *copy);

/* How many bytes of voxels have gone to the GPU so far. */
size_t trc_gpu_volume_sent_bytes(const trc_gpu_volume *copy);

/* Accepts NULL. */
void trc_gpu_volume_destroy(trc_gpu_volume *copy);

#ifdef __cplusplus
}
#endif
#endif
