/* Scratch memory that is reused from one call to the next. */
#ifndef TRC_BASE_BUFFER_H
#define TRC_BASE_BUFFER_H

#include "base/status.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Zero a buffer before its first use. `data` is aligned for any SIMD type, and may be passed to
 * free(). */
typedef struct trc_buffer {
    void *data;
    size_t capacity; /* in bytes */
} trc_buffer;

/* Makes room for `count` items of `size` bytes, and leaves the contents undefined. On failure,
 * `purpose` completes the message "Not enough memory for ...". */
trc_status trc_buffer_reserve(trc_buffer *buffer, size_t count, size_t size, const char *purpose,
                              trc_error *error);

void trc_buffer_free(trc_buffer *buffer);

#ifdef __cplusplus
}
#endif
#endif
