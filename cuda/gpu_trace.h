/* Launches the ray tracer's GPU kernel. */
#ifndef TRC_CUDA_GPU_TRACE_H
#define TRC_CUDA_GPU_TRACE_H

#include "raytrace/job.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Runs trc_run_ray_thread() over `band`, in blocks of `block` threads, and adds to `counts`.
 * `counts`, and every array that `job` points to, must be in the GPU's memory. */
trc_status trc_gpu_trace(const trc_job *job, trc_band band, const int block[2],
                         trc_ray_counts *counts, trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
