/* An array of positions, normals or colours, of any scalar type, that belongs to the caller. */
#ifndef TRC_BASE_TUPLES_H
#define TRC_BASE_TUPLES_H

#include "base/volume.h"

#ifdef __cplusplus
extern "C" {
#endif

/* There is one tuple for each point. Only its first three components are used. */
typedef struct trc_tuples {
    const void *values;
    trc_scalar_type type;
    int components; /* 3 or 4 */
} trc_tuples;

/* Checks the type and the number of components, unless `values` is NULL. On failure, `name`
 * completes the message "The array of ...". */
trc_status trc_tuples_check(trc_tuples tuples, const char *name, trc_error *error);

/* Converts every component of `count` tuples to doubles, starting at tuple `first`. */
void trc_tuples_read(trc_tuples tuples, size_t first, int count, double *numbers);

#ifdef __cplusplus
}
#endif
#endif
