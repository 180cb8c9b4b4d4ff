/* Replaces the .cu files in a build without nvcc. Every call fails with a message that says so. */
#include "cuda/gpu.h"
#include "cuda/gpu_composite.h"
#include "cuda/gpu_trace.h"

// NOLINTBEGIN(misc-unused-parameters)
#pragma GCC diagnostic ignored "-Wunused-parameter"

trc_status trc_gpu_find(char name[TRC_GPU_NAME_SIZE], trc_error *error)
{
    return trc_fail(
        error, TRC_INVALID,
        "CUDA cannot be used: Trocar was built without it. Install the CUDA toolkit and "
        "build afresh, or choose the CPU.");
}

void trc_gpu_choose(int number) {}

trc_status trc_gpu_allocate(size_t bytes, void **memory, trc_error *error)
{
    return trc_gpu_find(NULL, error);
}

trc_status trc_gpu_free(void *memory, trc_error *error)
{
    return trc_gpu_find(NULL, error);
}

trc_status trc_gpu_copy(void *target, const void *source, size_t bytes, trc_error *error)
{
    return trc_gpu_find(NULL, error);
}

trc_status trc_gpu_copy_strided(void *target, const void *source, size_t bytes, size_t stride,
                                size_t count, trc_error *error)
{
    return trc_gpu_find(NULL, error);
}

trc_status trc_gpu_trace(const trc_job *job, trc_band band, const int block[2],
                         trc_ray_counts *counts, trc_error *error)
{
    return trc_gpu_find(NULL, error);
}

trc_status trc_gpu_composite(const trc_gpu_frame *packed, int first_row, int rows, trc_error *error)
{
    return trc_gpu_find(NULL, error);
}
// NOLINTEND(misc-unused-parameters)
