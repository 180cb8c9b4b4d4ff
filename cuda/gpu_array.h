/* Memory on the GPU that is kept from one picture to the next. */
#ifndef TRC_CUDA_GPU_ARRAY_H
#define TRC_CUDA_GPU_ARRAY_H

#include "cuda/gpu.h"

/* Starts zeroed. */
typedef struct trc_gpu_array {
    void *memory;
    size_t capacity;
    uint64_t version; /* of what it holds, or 0 */
} trc_gpu_array;

trc_status trc_gpu_reserve(trc_gpu_array *array, size_t bytes, trc_error *error);

/* Sends nothing if the array has that version already. Version 0 is always sent. */
trc_status trc_gpu_send(trc_gpu_array *array, const void *source, size_t bytes, uint64_t version,
                        trc_error *error);

void trc_gpu_arrays_free(trc_gpu_array *arrays, int count);

#endif
