/* What Trocar asks of a GPU, besides the kernels in gpu_trace.h and gpu_composite.h. Each call
 * reports any error of the driver's. */
#ifndef TRC_CUDA_GPU_H
#define TRC_CUDA_GPU_H

#include "base/status.h"

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { TRC_GPU_NAME_SIZE = 256 };

/* Fails, with the cause, unless there is a GPU that can run the kernels. `name` may be NULL. */
trc_status trc_gpu_find(char name[TRC_GPU_NAME_SIZE], trc_error *error);

/* Deals the machine's GPUs to its processes in turn; this is process `number`. Without a GPU it
 * does nothing. */
void trc_gpu_choose(int number);

trc_status trc_gpu_allocate(size_t bytes, void **memory, trc_error *error);
trc_status trc_gpu_free(void *memory, trc_error *error);

/* Either side may be the GPU's. Waits for the kernels before it. */
trc_status trc_gpu_copy(void *target, const void *source, size_t bytes, trc_error *error);

/* Copies `count` runs of `bytes`, which start `stride` bytes apart on both sides. */
trc_status trc_gpu_copy_strided(void *target, const void *source, size_t bytes, size_t stride,
                                size_t count, trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
