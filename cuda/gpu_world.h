/* Traces a world on a GPU, which keeps a copy of it. */
#ifndef TRC_CUDA_GPU_WORLD_H
#define TRC_CUDA_GPU_WORLD_H

#include "raytrace/raytrace.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct trc_gpu_world trc_gpu_world;

/* Borrows `world`. Fails, with the cause, if there is no GPU to use. */
trc_status trc_gpu_world_create(trc_world *world, trc_gpu_world **copy, trc_error *error);

/* As trc_raytrace(). Sends only the tables that have changed since the last call. `block` is the
 * width and height of a block of threads, with at most 1024 in all; or NULL. */
trc_status trc_gpu_raytrace(trc_gpu_world *copy, const trc_raytrace_view *view, const int block[2],
                            const trc_image *image, trc_ray_counts *counts, trc_error *error);

/* Accepts NULL. */
void trc_gpu_world_destroy(trc_gpu_world *copy);

#ifdef __cplusplus
}
#endif
#endif
