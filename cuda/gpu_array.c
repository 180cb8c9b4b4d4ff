#include "cuda/gpu_array.h"

trc_status trc_gpu_reserve(trc_gpu_array *array, size_t bytes, trc_error *error)
{
    if (bytes <= array->capacity)
        return TRC_OK;
    void *old = array->memory, *memory = NULL;
    *array = (trc_gpu_array){0};
    TRC_TRY(trc_gpu_free(old, error));
    TRC_TRY(trc_gpu_allocate(bytes, &memory, error));
    *array = (trc_gpu_array){memory, bytes, 0};
    return TRC_OK;
}

trc_status trc_gpu_send(trc_gpu_array *array, const void *source, size_t bytes, uint64_t version,
                        trc_error *error)
{
    if (version && version == array->version)
        return TRC_OK;
    TRC_TRY(trc_gpu_reserve(array, bytes, error));
    TRC_TRY(bytes ? trc_gpu_copy(array->memory, source, bytes, error) : TRC_OK);
    array->version = version;
    return TRC_OK;
}

void trc_gpu_arrays_free(trc_gpu_array *arrays, int count)
{
    /* Freeing fails only if the GPU is lost, and its memory with it. */
    for (int i = 0; i < count; i++) {
        (void)trc_gpu_free(arrays[i].memory, NULL);
        arrays[i] = (trc_gpu_array){0};
    }
}
