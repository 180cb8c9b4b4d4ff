/* Writes a file whole or not at all. */
#ifndef TRC_BASE_OS_FILE_H
#define TRC_BASE_OS_FILE_H

#include "base/status.h"

#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Has `write` fill `draft`, a new and empty file beside `path` with the same extension, and then
 * puts that in its place. A file that was there keeps its permissions, and stays as it was after
 * any failure. */
trc_status trc_replace_file(const char *path,
                            trc_status (*write)(const char *draft, const void *context,
                                                trc_error *error),
                            const void *context, trc_error *error);

/* The same through a stream, in the C locale. */
trc_status trc_write_whole(const char *path,
                           trc_status (*write)(FILE *file, const void *context, trc_error *error),
                           const void *context, trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
