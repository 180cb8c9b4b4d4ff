/* The measuring stage, which turns loops into regions. Its four steps run in this order. */
#ifndef TRC_CONTOUR_MEASURE_MEASURE_H
#define TRC_CONTOUR_MEASURE_MEASURE_H

#include "contour/join/join.h"

/* Measures the loops that start in one strip mesh, and sums the samples in its spans. The items are
 * the meshes. */
TRC_DECLARE_KERNEL(trc_measure_strip);

/* Groups one layer's loops into regions, adds up their sums, and counts the regions. The items are
 * the layers. */
TRC_DECLARE_KERNEL(trc_group_regions);

/* Fills in a trc_region for each region of one layer. The items are the layers. */
TRC_DECLARE_KERNEL(trc_describe_regions);

/* Sets the summary's values and volumes from its regions. It is collective if ranks hold the
 * volume. */
trc_status trc_sum_region_volumes(trc_contourer *job, trc_contour_summary *summary,
                                  trc_error *error);

#endif
