/* What kind of values a volume holds. Each function needs one that passes trc_volume_check(). */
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

/* Whether the values reach from air to bone in Hounsfield units. */
bool trc_is_hounsfield(trc_value_summary values);

/* Whether the values name things rather than measure them: they are whole numbers above -500, and
 * either at most 32 different ones or mostly the same as their neighbours. From a sample. */
bool trc_holds_labels(const trc_volume *volume);

void trc_sort_values(double *values, size_t count);

#ifdef __cplusplus
}
#endif
#endif
