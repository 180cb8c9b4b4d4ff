/* Statistics that tell what kind of values a volume holds. A volume must pass trc_volume_check().
 * The functions that read its voxels are collective if it is distributed. */
#ifndef TRC_BASE_STATISTICS_H
#define TRC_BASE_STATISTICS_H

#include "base/volume.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A summary of a volume's finite values. */
typedef struct trc_value_summary {
    double lowest, highest;
    double bright; /* the 99th percentile of the values above `lowest` */
} trc_value_summary;

/* The range is exact, and `bright` is estimated from a sample. All are 0 if no value is finite. */
trc_value_summary trc_summarize_values(const trc_volume *volume);

/* Returns the number of rows in a volume's *sample*: up to 1,024 rows, scattered through it. */
int trc_count_sample_rows(const trc_volume *volume);

/* Reads the middle `count` values of row `number` of the sample. */
void trc_read_sample_row(const trc_volume *volume, int number, int count, double *values);

/* Returns whether the values look like Hounsfield units, in that they reach from air to bone. */
bool trc_is_hounsfield(trc_value_summary values);

/* Guesses from the sample whether the volume is a label map. It is one if its values are whole
 * numbers above -500, and there are either at most 32 different ones or most equal their
 * neighbours. */
bool trc_holds_labels(const trc_volume *volume);

/* Sorts values in ascending order. */
void trc_sort_values(double *values, size_t count);

/* Sorts values and removes duplicates. Returns how many are left. */
size_t trc_sort_unique(double *values, size_t count);

/* Returns how many of the ascending `values` are at most `limit`, by binary search. */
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
