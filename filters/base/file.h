/* Writes a file whole or not at all. */
#ifndef TRC_BASE_FILE_H
#define TRC_BASE_FILE_H

#include "base/status.h"

#include <stdio.h>

/* Has `write` fill a new file beside `path`, in the C locale, and then puts that in its place. A
 * file that was there keeps its permissions, and stays as it was after any failure. */
trc_status trc_write_whole(const char *path,
                           trc_status (*write)(FILE *file, const void *context, trc_error *error),
                           const void *context, trc_error *error);

#endif
