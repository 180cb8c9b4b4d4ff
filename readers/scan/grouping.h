/* Splits frames into groups that are one volume each. */
#ifndef TRC_SCAN_GROUPING_H
#define TRC_SCAN_GROUPING_H

#include "scan/series.h"

typedef struct trc_member {
    const trc_dicom_frame *frame;
    double depth; /* along the normal of its grid */
    int group;
    int64_t part; /* of its group, as a stage finds it */
    uint64_t key; /* a stage's own */
} trc_member;

/* The part of a copy, and of a slice in a place that another acquisition has filled. */
static const int64_t TRC_PART_DROPPED = -1, TRC_PART_LEFT_OVER = INT64_MAX;

/* Fills `members`, which has room for all frames, and sorts them by group and then by depth.
 * Copies are left out of `count`. */
trc_status trc_group_frames(const trc_series_request *request, trc_member *members, size_t *count,
                            trc_error *error);

/* The order in which the scanner made two frames, as far as that is known. */
int trc_compare_frame_order(const trc_dicom_frame *a, const trc_dicom_frame *b);

/* The members of one group, by depth unless a stage has sorted them otherwise. */
typedef struct trc_group {
    const trc_series_request *request;
    trc_member *members;
    size_t count;
    void *spare; /* TRC_SPARE_BYTES for each member */
} trc_group;

enum { TRC_SPARE_BYTES = 96 };

bool trc_share_a_place(const trc_member *a, const trc_member *b);

/* Orders two members, for qsort(). */
int trc_compare_depths(const void *first, const void *second);

/* Sorts by key, then by depth. */
void trc_sort_by_key(const trc_group *group);

/* The stages in overlaps.c. Each sets the members' parts, which start as 0. */
void trc_split_by_image_type(const trc_group *group);
void trc_split_by_acquisition(const trc_group *group);
void trc_split_by_time(const trc_group *group);
void trc_split_repeats(const trc_group *group);
void trc_split_passes(const trc_group *group);

#define TRC_COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#endif
