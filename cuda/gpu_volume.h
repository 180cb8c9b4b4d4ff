/* Composites a shear-warp renderer's slices on a GPU, which keeps a copy of its voxels. */
#ifndef TRC_CUDA_GPU_VOLUME_H
#define TRC_CUDA_GPU_VOLUME_H

#include "shearwarp/shearwarp.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The GPU's copy of one renderer's data. It must not be used with another renderer. */
typedef struct trc_gpu_volume trc_gpu_volume;

/* Creates an empty copy. Fails, with the cause, if there is no usable GPU. */
trc_status trc_gpu_volume_create(trc_gpu_volume **gpu, trc_error *error);

/* Returns the compositor to put in a trc_shearwarp_view. If an `optional` compositor fails, as when
 * the volume does not fit, it frees its GPU memory and leaves all later pictures to the CPU. */
trc_compositor trc_gpu_volume_compositor(trc_gpu_volume *gpu, bool optional);

/* Returns why an optional compositor has fallen back to the CPU, or NULL if it has not. */
const trc_error *trc_gpu_volume_failure(const trc_gpu_volume *gpu);

/* Returns how many bytes of voxels have been uploaded so far. */
size_t trc_gpu_volume_sent_bytes(const trc_gpu_volume *gpu);

/* Frees the copy. Accepts NULL. */
void trc_gpu_volume_destroy(trc_gpu_volume *gpu);

#ifdef __cplusplus
}
#endif
#endif
