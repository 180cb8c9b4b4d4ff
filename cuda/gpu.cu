#include "cuda/check.h"
#include "cuda/gpu.h"

#include <cstdio>

namespace
{
// An empty kernel, built for the same GPUs as the real ones. If it loads, so will they.
__global__ void probe() {}
} // namespace

trc_status trc_gpu_find(char name[TRC_GPU_NAME_SIZE], trc_error *error)
{
    const char *failure = "cannot be used, for want of an NVIDIA GPU with a recent driver";
    int device = 0;
    cudaFuncAttributes kernel;
    cudaDeviceProp about;
    TRC_TRY(check(cudaGetDevice(&device), failure, error));
    TRC_TRY(check(cudaFuncGetAttributes(&kernel, probe), failure, error));
    if (!name)
        return TRC_OK;
    TRC_TRY(check(cudaGetDeviceProperties(&about, device), failure, error));
    (void)snprintf(name, TRC_GPU_NAME_SIZE, "%s", about.name);
    return TRC_OK;
}

void trc_gpu_choose(int number)
{
    int count = 0;
    if (check(cudaGetDeviceCount(&count), "", nullptr) == TRC_OK && count > 1)
        (void)check(cudaSetDevice(number % count), "", nullptr);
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

trc_status trc_gpu_copy_strided(void *target, const void *source, size_t bytes, size_t stride,
                                size_t count, trc_error *error)
{
    return check(cudaMemcpy2D(target, stride, source, stride, bytes, count, cudaMemcpyDefault),
                 "failed", error);
}
