/* Writes a file atomically: whole or not at all. */
#ifndef TRC_BASE_OS_FILE_H
#define TRC_BASE_OS_FILE_H

#include "base/status.h"

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Calls `write` to fill a temporary file, and then renames that to `path`. The temporary file,
 * `draft`, is empty, lies beside `path` and has the same extension. An existing file keeps its
 * permissions, and is left unchanged by any failure. */
trc_status trc_replace_file(const char *path,
                            trc_status (*write)(const char *draft, const void *context,
                                                trc_error *error),
                            const void *context, trc_error *error);

/* Works like trc_replace_file(), but gives `write` an open stream. Numbers are formatted in the C
 * locale. */
trc_status trc_write_atomically(const char *path,
                                trc_status (*write)(FILE *file, const void *context,
                                                    trc_error *error),
                                const void *context, trc_error *error);

/* Works like trc_replace_file(), for contents that are already in memory. */
trc_status trc_write_bytes_atomically(const char *path, const void *bytes, size_t size,
                                      trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
