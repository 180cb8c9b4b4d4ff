/* Finds a GPU and manages its memory. The kernels are in gpu_trace.h and gpu_composite.h. gpu.cu
 * implements this with CUDA, and no_gpu.c for a build without it. A driver error comes back as a
 * status and a message. */
#ifndef TRC_CUDA_GPU_H
#define TRC_CUDA_GPU_H

#include "base/status.h"

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { TRC_GPU_NAME_SIZE = 256 };

/* Checks that there is a GPU that can run the kernels, and fails with the cause if not. Writes its
 * name to `name`, unless that is NULL. */
trc_status trc_gpu_find(char name[TRC_GPU_NAME_SIZE], trc_error *error);

/* Assigns the machine's GPUs to its processes round-robin; the caller is process `number`. It does
 * nothing without a GPU. */
void trc_gpu_choose(int number);

trc_status trc_gpu_allocate(size_t bytes, void **memory, trc_error *error);
trc_status trc_gpu_free(void *memory, trc_error *error);

/* Copies between host and GPU memory, in either direction, once earlier kernels have finished. */
trc_status trc_gpu_copy(void *target, const void *source, size_t bytes, trc_error *error);

/* Copies `count` runs of `bytes`, which start `stride` bytes apart on both sides. */
trc_status trc_gpu_copy_strided(void *target, const void *source, size_t bytes, size_t stride,
                                size_t count, trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
