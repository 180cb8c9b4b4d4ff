#include "base/buffer.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { CACHE_LINE = 64, HUGE_PAGE = 2 << 20 };

static trc_buffer allocate(size_t bytes)
{
    size_t alignment = bytes >= HUGE_PAGE ? HUGE_PAGE : CACHE_LINE;
    size_t capacity = (bytes / alignment + 1) * alignment;
    void *data = aligned_alloc(alignment, capacity);
    if (!data)
        return (trc_buffer){0};
#ifdef MADV_HUGEPAGE
    /* Without huge pages, each step from one slice of a volume to the next would miss the TLB. */
    if (alignment == HUGE_PAGE)
        (void)madvise(data, capacity, MADV_HUGEPAGE);
#endif
    return (trc_buffer){data, capacity};
}

trc_status trc_buffer_reserve(trc_buffer *buffer, size_t count, size_t size, const char *purpose,
                              trc_error *error)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        bytes = SIZE_MAX;
    if (buffer->data && bytes <= buffer->capacity)
        return TRC_OK;
    trc_buffer_free(buffer);
    if (bytes != SIZE_MAX)
        *buffer = allocate(bytes);
    if (!buffer->data)
        return trc_fail(error, TRC_NO_MEMORY,
                        "Not enough memory for %s (%.0f MB). Close other data or use less of it.",
                        purpose, (double)count * (double)size / 1e6);
    return TRC_OK;
}

void trc_buffer_free(trc_buffer *buffer)
{
    free(buffer->data);
    *buffer = (trc_buffer){0};
}
