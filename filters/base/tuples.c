#include "base/tuples.h"

trc_status trc_tuples_check(trc_tuples tuples, const char *name, trc_error *error)
{
    if (tuples.values &&
        ((unsigned)tuples.type > TRC_FLOAT64 || tuples.components < 3 || tuples.components > 4))
        return trc_fail(error, TRC_INVALID,
                        "The array of %s has %d components. Choose one of numbers with 3 or 4.",
                        name, tuples.components);
    return TRC_OK;
}

void trc_tuples_read(trc_tuples tuples, size_t first, int count, double *numbers)
{
    if (tuples.type == TRC_FLOAT32) {
        for (int i = 0; i < count * tuples.components; i++)
            numbers[i] = ((const float *)tuples.values)[first * tuples.components + i];
        return;
    }
    size_t size = trc_scalar_size(tuples.type) * tuples.components;
    trc_volume row = trc_volume_default((const char *)tuples.values + first * size, tuples.type,
                                        (int[]){count * tuples.components, 1, 1});
    trc_volume_read_row(&row, 0, 0, numbers);
}
