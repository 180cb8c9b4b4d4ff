#include "cuda/gpu.h"
#include "raytrace/thread.h"

#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cstdio>

namespace
{
namespace groups = cooperative_groups;

// A block of more threads than this leaves each of them half the registers.
constexpr int roomyBlock = 512, largestBlock = 1024;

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
    band.of_pixels = ofPixels; // so that each kernel holds only its own half
    trc_tally tally = trc_run_thread(&job, band, blockIdx.x * blockDim.x + threadIdx.x,
                                     blockIdx.y * blockDim.y + threadIdx.y);
    __syncthreads();
    addUp(tally.eye_hits, &counts->eye_hits);
    addUp(tally.reflections, &counts->reflections);
    addUp(tally.refractions, &counts->refractions);
    addUp(tally.shadows, &counts->shadows);
}

trc_status check(cudaError_t result, const char *failure, trc_error *error)
{
    if (result == cudaSuccess)
        return TRC_OK;
    (void)cudaGetLastError(); // or the next launch would report it again
    return trc_fail(error, result == cudaErrorMemoryAllocation ? TRC_NO_MEMORY : TRC_INVALID,
                    "CUDA %s: %s. Choose the CPU.", failure, cudaGetErrorString(result));
}
} // namespace

trc_status trc_gpu_find(char name[TRC_GPU_NAME_SIZE], trc_error *error)
{
    const char *failure = "cannot be used, for want of an NVIDIA GPU with a recent driver";
    int device = 0;
    cudaFuncAttributes kernel;
    cudaDeviceProp about;
    TRC_TRY(check(cudaGetDevice(&device), failure, error));
    TRC_TRY(check(cudaFuncGetAttributes(&kernel, trace<roomyBlock, false>), failure, error));
    if (!name)
        return TRC_OK;
    TRC_TRY(check(cudaGetDeviceProperties(&about, device), failure, error));
    (void)snprintf(name, TRC_GPU_NAME_SIZE, "%s", about.name);
    return TRC_OK;
}

trc_status trc_gpu_allocate(size_t bytes, void **memory, trc_error *error)
{
    return check(cudaMalloc(memory, bytes), "could not allocate memory", error);
}

trc_status trc_gpu_free(void *memory, trc_error *error)
{
    return check(cudaFree(memory), "could not free memory", error);
}

trc_status trc_gpu_copy(void *target, const void *source, size_t bytes, trc_error *error)
{
    return check(cudaMemcpy(target, source, bytes, cudaMemcpyDefault), "failed", error);
}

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
