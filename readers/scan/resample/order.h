/* Sorts the slices of a stack, and tells a missing slice from a change of spacing. */
#ifndef TRC_SCAN_RESAMPLE_ORDER_H
#define TRC_SCAN_RESAMPLE_ORDER_H

#include "scan/scan.h"

/* Sorts the slices in place along the unit vector `normal`. Fails if a slice is missing, or if two
 * have the same position. */
trc_status trc_stack_order(trc_stack *stack, const double normal[3], trc_error *error);

#endif
