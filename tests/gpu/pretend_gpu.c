/* Plays a GPU on the host: it runs the kernel's own body, thread by thread. */
#define TRC_ONE_LANE
#include "cuda/gpu.h"
#include "raytrace/thread.h"

#include <stdio.h>
#include <stdlib.h>

trc_status trc_gpu_find(char name[TRC_GPU_NAME_SIZE], __attribute__((unused)) trc_error *error)
{
    if (name)
        (void)snprintf(name, TRC_GPU_NAME_SIZE, "the host, thread by thread");
    return TRC_OK;
}

trc_status trc_gpu_allocate(size_t bytes, void **memory, trc_error *error)
{
    *memory = malloc(bytes);
    if (!*memory)
        return trc_fail(error, TRC_NO_MEMORY, "Not enough memory.");
    memset(*memory, 0xff, bytes);
    return TRC_OK;
}

trc_status trc_gpu_free(void *memory, __attribute__((unused)) trc_error *error)
{
    free(memory);
    return TRC_OK;
}

trc_status trc_gpu_copy(void *target, const void *source, size_t bytes,
                        __attribute__((unused)) trc_error *error)
{
    memcpy(target, source, bytes);
    return TRC_OK;
}

trc_status trc_gpu_trace(const trc_job *job, trc_band band, const int block[2],
                         trc_ray_counts *counts, __attribute__((unused)) trc_error *error)
{
    for (int y = 0; y < (band.rows + block[1] - 1) / block[1] * block[1]; y++)
        for (int x = 0; x < (band.width + block[0] - 1) / block[0] * block[0]; x++) {
            trc_tally tally = trc_run_thread(job, band, x, y);
            counts->eye_hits += tally.eye_hits;
            counts->reflections += tally.reflections;
            counts->refractions += tally.refractions;
            counts->shadows += tally.shadows;
        }
    return TRC_OK;
}
