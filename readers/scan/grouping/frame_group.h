/* A group of DICOM frames that may be one volume. Grouping splits groups until each of them is. */
#ifndef TRC_SCAN_GROUPING_FRAME_GROUP_H
#define TRC_SCAN_GROUPING_FRAME_GROUP_H

#include "scan/series.h"

/* A frame, and where grouping has put it so far. */
typedef struct trc_grouped_frame {
    const trc_dicom_frame *frame;
    double depth; /* its position along the slices' normal, in millimetres */
    int group;
    int64_t subgroup; /* set by a split; each subgroup then becomes a group */
    uint64_t key;     /* the attribute that the current split sorts by */
} trc_grouped_frame;

/* Two special subgroups. Copies of a frame are dropped. A frame is left over if an earlier
 * acquisition of its volume already covers its position. */
static const int64_t TRC_SUBGROUP_DROPPED = -1, TRC_SUBGROUP_LEFT_OVER = INT64_MAX;

/* The frames of one group. They are sorted by depth when a split begins. */
typedef struct trc_frame_group {
    const trc_series_request *request;
    trc_grouped_frame *members;
    size_t count;
    void *scratch; /* TRC_SCRATCH_BYTES_PER_FRAME for each member */
} trc_frame_group;

enum { TRC_SCRATCH_BYTES_PER_FRAME = 96 };

/* Returns whether two frames lie at the same depth, to within 2% of a pixel. */
bool trc_frames_coincide(const trc_grouped_frame *a, const trc_grouped_frame *b);

/* Orders two trc_grouped_frame by depth and then as the scanner made them, for qsort(). */
int trc_compare_frame_depths(const void *first, const void *second);

/* Sorts the members by key, and those with equal keys by depth. */
void trc_sort_frames_by_key(const trc_frame_group *group);

#endif
