/* Splits DICOM frames into groups that are one volume each. */
#ifndef TRC_SCAN_GROUPING_SPLIT_H
#define TRC_SCAN_GROUPING_SPLIT_H

#include "scan/grouping/frame_group.h"

/* Fills `members` with the request's frames, sorted by group and then by depth. It needs room for
 * all of them. Groups are numbered from 1. Copies are left out, and `count` gets the number that
 * remain. */
trc_status trc_group_frames(const trc_series_request *request, trc_grouped_frame *members,
                            size_t *count, trc_error *error);

#endif
