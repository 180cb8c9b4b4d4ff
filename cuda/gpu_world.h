/* Ray tracing on a GPU, which keeps its own copy of a world's tables. */
#ifndef TRC_CUDA_GPU_WORLD_H
#define TRC_CUDA_GPU_WORLD_H

#include "raytrace/raytrace.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct trc_gpu_world trc_gpu_world;

/* Creates the GPU's copy of `world`, which must outlive it. If there is no usable GPU, it fails and
 * says why. */
trc_status trc_gpu_world_create(trc_world *world, trc_gpu_world **copy, trc_error *error);

/* Renders as trc_raytrace() does, and uploads only the tables that have changed since the last
 * call. `block` is the width and height of a thread block, with at most 1024 threads, or NULL for 8
 * x 8. */
trc_status trc_gpu_raytrace(trc_gpu_world *copy, const trc_raytrace_view *view, const int block[2],
                            const trc_image *image, trc_ray_counts *counts, trc_error *error);

/* Frees the GPU's copy. It accepts NULL. */
void trc_gpu_world_destroy(trc_gpu_world *copy);

#ifdef __cplusplus
}
#endif
#endif
