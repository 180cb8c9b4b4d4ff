/* Splits a group whose slices overlap: contrast phases, repeats and second passes. Scanners also
 * change the attributes that tell those apart within one volume, so the slices' positions decide.
 *
 * Each function sets the members' subgroups, which start as 0, and may reorder the members. */
#ifndef TRC_SCAN_GROUPING_OVERLAPS_H
#define TRC_SCAN_GROUPING_OVERLAPS_H

#include "scan/grouping/frame_group.h"

/* These two split by an attribute, where the slices that share it form volumes of their own. */
void trc_split_by_image_type(const trc_frame_group *group);
void trc_split_by_acquisition(const trc_frame_group *group);

/* Splits in the same way by acquisition time. A pause of over five seconds starts another pass. */
void trc_split_by_time(const trc_frame_group *group);

/* Splits slices that have the same position and attributes, by their instance numbers. */
void trc_split_repeats(const trc_frame_group *group);

/* Splits passes whose slices lie between each other's and have the same attributes. They show in
 * the instance numbers, which run through the positions once for each pass. */
void trc_split_passes(const trc_frame_group *group);

#endif
