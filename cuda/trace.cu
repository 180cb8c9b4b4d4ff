#include "cuda/check.h"
#include "cuda/gpu_trace.h"
#include "raytrace/sampling/gpu_thread.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace
{
namespace groups = cooperative_groups;

// The kernel is compiled for both block sizes, as the larger leaves a thread half the registers.
constexpr int roomyBlock = 512, largestBlock = 1024;

// Sums `count` over the warp, so that the warp needs only one atomic addition.
__device__ void addUp(uint32_t count, uint64_t *total)
{
    groups::coalesced_group warp = groups::coalesced_threads();
    count = groups::reduce(warp, count, groups::plus<uint32_t>());
    if (warp.thread_rank() == 0 && count)
        atomicAdd(reinterpret_cast<unsigned long long *>(total), count);
}

template <int mostThreads, bool ofPixels>
__global__ void __launch_bounds__(mostThreads)
    trace(const trc_job job, trc_band band, trc_ray_counts *counts)
{
    band.of_pixels = ofPixels; // a constant, so the compiler drops the other pass's code
    trc_thread_ray_counts own = trc_run_ray_thread(
        &job, band, blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y);
    __syncthreads();
    addUp(own.eye_hits, &counts->eye_hits);
    addUp(own.reflections, &counts->reflections);
    addUp(own.refractions, &counts->refractions);
    addUp(own.shadows, &counts->shadows);
}
} // namespace

trc_status trc_gpu_trace(const trc_job *job, trc_band band, const int block[2],
                         trc_ray_counts *counts, trc_error *error)
{
    dim3 threads(block[0], block[1]);
    dim3 blocks((band.width + block[0] - 1) / block[0], (band.rows + block[1] - 1) / block[1]);
    auto kernel = block[0] * block[1] <= roomyBlock
                      ? (band.of_pixels ? trace<roomyBlock, true> : trace<roomyBlock, false>)
                      : (band.of_pixels ? trace<largestBlock, true> : trace<largestBlock, false>);
    kernel<<<blocks, threads>>>(*job, band, counts);
    return check(cudaGetLastError(), "could not start the ray tracer", error);
}
