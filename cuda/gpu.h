/* All that Trocar asks of a GPU. Each call reports any error of the driver's. */
#ifndef TRC_CUDA_GPU_H
#define TRC_CUDA_GPU_H

#include "raytrace/job.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { TRC_GPU_NAME_SIZE = 256 };

/* Fails, with the cause, unless there is a GPU that can run the kernels. `name` may be NULL. */
trc_status trc_gpu_find(char name[TRC_GPU_NAME_SIZE], trc_error *error);

trc_status trc_gpu_allocate(size_t bytes, void **memory, trc_error *error);
trc_status trc_gpu_free(void *memory, trc_error *error);

/* Either side may be the GPU's. Waits for the kernels before it. */
trc_status trc_gpu_copy(void *target, const void *source, size_t bytes, trc_error *error);

/* Runs trc_run_thread() over `band`, in blocks of `block` threads, and adds to `counts`. That, and
 * what `job` points to, is in the GPU's memory. */
trc_status trc_gpu_trace(const trc_job *job, trc_band band, const int block[2],
                         trc_ray_counts *counts, trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
