/* Simulates a GPU's memory on the host. The environment variable PRETEND_GPU_BYTES limits the size
 * of an allocation, and PRETEND_GPU_GARBLES corrupts large copies, as a faulty GPU would. */
#include "cuda/gpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

trc_status trc_gpu_find(char name[TRC_GPU_NAME_SIZE], __attribute__((unused)) trc_error *error)
{
    if (name)
        (void)snprintf(name, TRC_GPU_NAME_SIZE, "the host, thread by thread");
    return TRC_OK;
}

trc_status trc_gpu_allocate(size_t bytes, void **memory, trc_error *error)
{
    const char *most = getenv("PRETEND_GPU_BYTES");
    *memory = most && bytes > strtoull(most, NULL, 10) ? NULL : malloc(bytes);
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
    if (getenv("PRETEND_GPU_GARBLES") && bytes > 2048)
        memset((char *)target + bytes / 3, 0, bytes / 3);
    return TRC_OK;
}

trc_status trc_gpu_copy_strided(void *target, const void *source, size_t bytes, size_t stride,
                                size_t count, __attribute__((unused)) trc_error *error)
{
    for (size_t i = 0; i < count; i++)
        memcpy((char *)target + i * stride, (const char *)source + i * stride, bytes);
    return TRC_OK;
}
