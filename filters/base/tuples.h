/* A view of somebody else's positions, normals or colours, of any scalar type. */
#ifndef TRC_BASE_TUPLES_H
#define TRC_BASE_TUPLES_H

#include "base/volume.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A tuple for each point, of which the first three components count. */
typedef struct trc_tuples {
    const void *values;
    trc_scalar_type type;
    int components; /* 3 or 4 */
} trc_tuples;

/* `name` completes "The array of ...". Tuples with no values pass. */
trc_status trc_tuples_check(trc_tuples tuples, const char *name, trc_error *error);

/* Converts every component of `count` tuples. */
void trc_tuples_read(trc_tuples tuples, size_t first, int count, double *numbers);

#ifdef __cplusplus
}
#endif
#endif
