/* What kind of values a volume holds. Each function needs one that passes trc_volume_check(),
 * and is collective if ranks hold it. */
#ifndef TRC_BASE_STATISTICS_H
#define TRC_BASE_STATISTICS_H

#include "base/volume.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Of a volume's finite values. */
typedef struct trc_value_summary {
    double lowest, highest;
    double bright; /* all but 1% of the values above the lowest are below this */
} trc_value_summary;

trc_value_summary trc_summarize_values(const trc_volume *volume);

/* A sample of a volume is up to 1,024 of its rows, scattered through it. */
int trc_count_sample_rows(const trc_volume *volume);

/* Converts the middle `count` values of row `number` of the sample. */
void trc_read_sample_row(const trc_volume *volume, int number, int count, double *values);

/* Whether the values reach from air to bone in Hounsfield units. */
bool trc_is_hounsfield(trc_value_summary values);

/* Whether the values name things rather than measure them: they are whole numbers above -500, and
 * either at most 32 different ones or mostly the same as their neighbours. From a sample. */
bool trc_holds_labels(const trc_volume *volume);

void trc_sort_values(double *values, size_t count);

/* Sorts, drops repeats, and gives how many are left. */
size_t trc_sort_unique(double *values, size_t count);

/* How many of the ascending `values` are at most `limit`. */
static inline size_t trc_count_up_to(const double *values, size_t count, double limit)
{
    size_t found = 0;
    for (size_t step = count ? (size_t)1 << (63 - __builtin_clzll(count)) : 0; step; step /= 2)
        found += found + step <= count && values[found + step - 1] <= limit ? step : 0;
    return found;
}

#ifdef __cplusplus
}
#endif
#endif
