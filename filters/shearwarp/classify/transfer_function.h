/* A piecewise linear transfer function: the renderer's checked and sorted copy of a trc_map. */
#ifndef TRC_SHEARWARP_CLASSIFY_TRANSFER_FUNCTION_H
#define TRC_SHEARWARP_CLASSIFY_TRANSFER_FUNCTION_H

#include "base/buffer.h"
#include "shearwarp/shearwarp.h"

typedef struct trc_transfer_point {
    double value, amounts[3];
    size_t row; /* its position in the trc_map, before sorting */
} trc_transfer_point;

/* A transfer function must start zeroed. */
typedef struct trc_transfer_function {
    trc_buffer points;
    int count;
} trc_transfer_function;

/* Copies `map`, whose rows have `channels` amounts each, and sets `*changed` if it differs from the
 * previous one. `name` is for error messages. */
trc_status trc_transfer_function_update(trc_transfer_function *function, trc_map map, int channels,
                                        const char *name, bool *changed, trc_error *error);

/* Returns the amounts at `value`. The function must have a point. `*cursor` saves searching: start
 * it at zero, and pass values in rising order. */
trc_transfer_point trc_transfer_function_evaluate(const trc_transfer_function *function,
                                                  double value, int *cursor);

#endif
