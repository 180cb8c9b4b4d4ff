#include "shearwarp/distribute/compression.h"

#ifdef TRC_WITH_LZO
#include <lzo/lzo1x.h>

_Static_assert(LZO1X_1_MEM_COMPRESS <= TRC_COMPRESSOR_MEMORY, "LZO needs more memory");

bool trc_can_compress(void)
{
    return lzo_init() == LZO_E_OK;
}

size_t trc_compress_bytes(const void *source, size_t size, void *target, void *memory)
{
    lzo_uint written = 0;
    (void)lzo1x_1_compress(source, size, target, &written, memory);
    return written;
}

bool trc_expand_bytes(const void *source, size_t size, void *target, size_t *target_size)
{
    lzo_uint written = *target_size;
    int result = lzo1x_decompress_safe(source, size, target, &written, NULL);
    *target_size = written;
    return result == LZO_E_OK;
}
#else
#pragma GCC diagnostic ignored "-Wunused-parameter"

bool trc_can_compress(void)
{
    return false;
}

size_t trc_compress_bytes(const void *source, size_t size, void *target, void *memory)
{
    return 0;
}

bool trc_expand_bytes(const void *source, size_t size, void *target, size_t *target_size)
{
    return false;
}
#endif
