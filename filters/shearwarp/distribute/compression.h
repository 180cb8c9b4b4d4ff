/* Lossless compression with LZO. In a build without LZO, trc_can_compress() returns false. */
#ifndef TRC_SHEARWARP_DISTRIBUTE_COMPRESSION_H
#define TRC_SHEARWARP_DISTRIBUTE_COMPRESSION_H

#include <stdbool.h>
#include <stddef.h>

enum { TRC_COMPRESSOR_MEMORY = 1 << 17 };

bool trc_can_compress(void);

/* Returns the most bytes that `size` bytes can take once compressed. */
static inline size_t trc_compressed_bound(size_t size)
{
    return size + size / 16 + 128;
}

/* Compresses `size` bytes into `target`, and returns the compressed size. `memory` is
 * TRC_COMPRESSOR_MEMORY bytes of working space. */
size_t trc_compress_bytes(const void *source, size_t size, void *target, void *memory);

/* Decompresses into `target`. `*target_size` is its capacity on entry, and the bytes written on
 * return. Returns false if the input is damaged. */
bool trc_expand_bytes(const void *source, size_t size, void *target, size_t *target_size);

#endif
