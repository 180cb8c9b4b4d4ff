/* Replaces cuda/trace.cu in the host's imitation of a GPU: it runs the same kernel body, one thread
 * after another. */
#define TRC_ONE_LANE
#include "cuda/gpu_trace.h"
#include "raytrace/sampling/gpu_thread.h"

trc_status trc_gpu_trace(const trc_job *job, trc_band band, const int block[2],
                         trc_ray_counts *counts, __attribute__((unused)) trc_error *error)
{
    for (int y = 0; y < (band.rows + block[1] - 1) / block[1] * block[1]; y++)
        for (int x = 0; x < (band.width + block[0] - 1) / block[0] * block[0]; x++) {
            trc_thread_ray_counts own = trc_run_ray_thread(job, band, x, y);
            counts->eye_hits += own.eye_hits;
            counts->reflections += own.reflections;
            counts->refractions += own.refractions;
            counts->shadows += own.shadows;
        }
    return TRC_OK;
}
