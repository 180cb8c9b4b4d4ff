/* Memory on the GPU that is kept from one picture to the next. */
#ifndef TRC_CUDA_GPU_ARRAY_H
#define TRC_CUDA_GPU_ARRAY_H

#include "cuda/gpu.h"

/* An array must start zeroed. */
typedef struct trc_gpu_array {
    void *memory;
    size_t capacity;
    uint64_t version; /* the version of its contents, or 0 if unknown */
} trc_gpu_array;

/* Makes room for `bytes`. The contents are lost if the array has to grow. */
trc_status trc_gpu_reserve(trc_gpu_array *array, size_t bytes, trc_error *error);

/* Uploads `source`, unless the array already holds that `version`. Version 0 is always uploaded. */
trc_status trc_gpu_send(trc_gpu_array *array, const void *source, size_t bytes, uint64_t version,
                        trc_error *error);

void trc_gpu_arrays_free(trc_gpu_array *arrays, int count);

#endif
