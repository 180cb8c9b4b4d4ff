#include "scan/grouping/frame_group.h"

#include <math.h>
#include <stdlib.h>

int trc_compare_frame_depths(const void *first, const void *second)
{
    const trc_grouped_frame *a = first, *b = second;
    int order = TRC_COMPARE(a->depth, b->depth);
    return order ? order : trc_compare_frame_order(a->frame, b->frame);
}

static int compare_by_key(const void *first, const void *second)
{
    const trc_grouped_frame *a = first, *b = second;
    return a->key != b->key ? TRC_COMPARE(a->key, b->key) : trc_compare_frame_depths(a, b);
}

void trc_sort_frames_by_key(const trc_frame_group *group)
{
    qsort(group->members, group->count, sizeof(trc_grouped_frame), compare_by_key);
}

bool trc_frames_coincide(const trc_grouped_frame *a, const trc_grouped_frame *b)
{
    return fabs(a->depth - b->depth) <= 0.02 * trc_frame_pixel_size(a->frame);
}
