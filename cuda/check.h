// Turns a CUDA error into a trc_status and a message.
#ifndef TRC_CUDA_CHECK_H
#define TRC_CUDA_CHECK_H

#include "base/status.h"

#include <cuda_runtime.h>

static inline trc_status check(cudaError_t result, const char *failure, trc_error *error)
{
    if (result == cudaSuccess)
        return TRC_OK;
    (void)cudaGetLastError(); // clears the error, which the next launch would report again
    return trc_fail(error, result == cudaErrorMemoryAllocation ? TRC_NO_MEMORY : TRC_INVALID,
                    "CUDA %s: %s. Choose the CPU.", failure, cudaGetErrorString(result));
}

#endif
