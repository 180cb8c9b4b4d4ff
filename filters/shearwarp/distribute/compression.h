/* LZO, or in a build without it nothing. */
#ifndef TRC_SHEARWARP_DISTRIBUTE_COMPRESSION_H
#define TRC_SHEARWARP_DISTRIBUTE_COMPRESSION_H

#include <stdbool.h>
#include <stddef.h>

enum { TRC_COMPRESSOR_MEMORY = 1 << 17 };

bool trc_can_compress(void);

static inline size_t trc_compressed_bound(size_t size)
{
    return size + size / 16 + 128;
}

/* Returns the compressed size. */
size_t trc_compress_bytes(const void *source, size_t size, void *target, void *memory);

/* `*target_size` is the room on entry, and the size on return. False if the bytes are damaged. */
bool trc_expand_bytes(const void *source, size_t size, void *target, size_t *target_size);

#endif
