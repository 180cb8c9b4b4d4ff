/* Starts with a group for each series and weighting. Each stage then splits the groups further:
 *
 *   by grid          size, spacing and orientation
 *   copies           are dropped
 *   by echo time
 *   by image type, acquisition and time; repeats; passes    where slices overlap (overlaps.c) */
#include "scan/grouping.h"

#include "base/buffer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

int trc_compare_series_keys(const trc_series_key *a, const trc_series_key *b)
{
    int order = TRC_COMPARE(a->number, b->number);
    order = order ? order : strcmp(a->uid, b->uid);
    return order ? order : TRC_COMPARE(a->patient, b->patient);
}

int trc_compare_frame_order(const trc_dicom_frame *a, const trc_dicom_frame *b)
{
    int order = TRC_COMPARE(a->slice.number, b->slice.number);
    order = order ? order : TRC_COMPARE(a->file, b->file);
    return order ? order : TRC_COMPARE(a->index, b->index);
}

int trc_compare_depths(const void *first, const void *second)
{
    const trc_member *a = first, *b = second;
    int order = TRC_COMPARE(a->depth, b->depth);
    return order ? order : trc_compare_frame_order(a->frame, b->frame);
}

static int compare_by_key(const void *first, const void *second)
{
    const trc_member *a = first, *b = second;
    return a->key != b->key ? TRC_COMPARE(a->key, b->key) : trc_compare_depths(a, b);
}

static int compare_by_part(const void *first, const void *second)
{
    const trc_member *a = first, *b = second;
    return a->part != b->part ? TRC_COMPARE(a->part, b->part) : trc_compare_depths(a, b);
}

static int compare_weightings(const trc_member *a, const trc_member *b)
{
    int order = trc_compare_series_keys(&a->frame->series, &b->frame->series);
    return order ? order : TRC_COMPARE(a->frame->weighting, b->frame->weighting);
}

static int compare_by_series(const void *first, const void *second)
{
    const trc_member *a = first, *b = second;
    int order = compare_weightings(a, b);
    return order ? order : trc_compare_frame_order(a->frame, b->frame);
}

static int compare_by_echo(const void *first, const void *second)
{
    const trc_member *a = first, *b = second;
    return TRC_COMPARE(a->frame->echo_time, b->frame->echo_time);
}

void trc_sort_by_key(const trc_group *group)
{
    qsort(group->members, group->count, sizeof(trc_member), compare_by_key);
}

static double pixel_size(const trc_dicom_frame *frame)
{
    return sqrt(trc_dot(frame->across, frame->across));
}

bool trc_share_a_place(const trc_member *a, const trc_member *b)
{
    return fabs(a->depth - b->depth) <= 0.02 * pixel_size(a->frame);
}

/* Some files give directions to three decimals only. */
static bool have_one_grid(const trc_dicom_frame *a, const trc_dicom_frame *b)
{
    double apart = 0;
    for (int row = 0; row < 3; row++)
        apart += fabs(a->across[row] - b->across[row]) * a->width +
                 fabs(a->down[row] - b->down[row]) * a->height;
    return a->width == b->width && a->height == b->height &&
           apart <= 0.001 * ((double)a->width + a->height) * pixel_size(a);
}

static void split_by_grid(const trc_group *group)
{
    const trc_dicom_frame **grids = (const trc_dicom_frame **)group->spare;
    int count = 0;
    for (trc_member *member = group->members; member < group->members + group->count; member++) {
        while (member->part < count && !have_one_grid(grids[member->part], member->frame))
            member->part++;
        if (member->part == count && count <= TRC_MAX_SERIES)
            grids[count++] = member->frame;
        const trc_dicom_frame *grid = member->part < count ? grids[member->part] : member->frame;
        double normal[3];
        trc_cross(grid->across, grid->down, normal);
        trc_normalize(normal);
        double depth = trc_dot(normal, member->frame->slice.position);
        member->depth = isfinite(depth) ? depth : 0; /* trc_stack_plan() refuses it later */
    }
}

static bool is_copy(const trc_series_request *request, const trc_dicom_frame *a,
                    const trc_dicom_frame *b)
{
    bool alike = a->file != b->file && a->index == b->index && a->echo_time == b->echo_time &&
                 a->image_type == b->image_type && a->acquisition == b->acquisition &&
                 a->slice.slope == b->slice.slope && a->slice.intercept == b->slice.intercept;
    for (int row = 0; row < 3; row++)
        alike &= a->slice.position[row] == b->slice.position[row];
    return alike && ((a->instance && a->instance == b->instance) ||
                     request->have_same_pixels(request->context, a, b));
}

/* A copy has its original's place and number, so the two are sorted close together. */
static void drop_copies(const trc_group *group)
{
    enum { MOST_COMPARISONS = 8 };
    for (size_t i = 1; i < group->count; i++) {
        trc_member *member = &group->members[i];
        for (size_t back = 1; back <= i && back <= MOST_COMPARISONS && !member->part; back++) {
            const trc_member *other = member - back;
            if (other->frame->slice.number == member->frame->slice.number && !other->part &&
                is_copy(group->request, other->frame, member->frame))
                member->part = TRC_PART_DROPPED;
        }
    }
}

/* Scanners report one echo with times that differ by a fraction of a percent. */
static void split_by_echo(const trc_group *group)
{
    trc_member *members = group->members;
    qsort(members, group->count, sizeof *members, compare_by_echo);
    for (size_t i = 1; i < group->count; i++) {
        double before = members[i - 1].frame->echo_time, own = members[i].frame->echo_time;
        members[i].part = members[i - 1].part + (own - before > 0.01 * own);
    }
}

/* Runs `stage` on each group, and makes a group of each part. Gives the number of groups. */
static int run_stage(void (*stage)(const trc_group *), trc_group *all)
{
    size_t kept = 0;
    int groups = 0;
    for (size_t first = 0, end = 0; first < all->count; first = end) {
        trc_member *members = all->members;
        for (; end < all->count && members[end].group == members[first].group; end++)
            members[end].part = 0;
        stage(&(trc_group){all->request, members + first, end - first, all->spare});
        qsort(members + first, end - first, sizeof *members, compare_by_part);
        int64_t part = TRC_PART_DROPPED;
        for (size_t i = first; i < end; i++) {
            groups += members[i].part != part;
            part = members[i].part;
            members[i].group = groups;
            if (part != TRC_PART_DROPPED)
                members[kept++] = members[i];
        }
    }
    all->count = kept;
    return groups;
}

trc_status trc_group_frames(const trc_series_request *request, trc_member *members, size_t *count,
                            trc_error *error)
{
    static void (*const stages[])(const trc_group *) = {split_by_grid,
                                                        drop_copies,
                                                        split_by_echo,
                                                        trc_split_by_image_type,
                                                        trc_split_by_acquisition,
                                                        trc_split_by_time,
                                                        trc_split_repeats,
                                                        trc_split_passes};
    trc_buffer spare = {0};
    TRC_TRY(trc_buffer_reserve(&spare, request->frame_count, TRC_SPARE_BYTES, "the slices", error));
    trc_group all = {request, members, request->frame_count, spare.data};
    for (size_t i = 0; i < all.count; i++)
        members[i] = (trc_member){.frame = &request->frames[i]};
    qsort(members, all.count, sizeof *members, compare_by_series);
    for (size_t i = 1; i < all.count; i++)
        members[i].group =
            members[i - 1].group + (compare_weightings(&members[i - 1], &members[i]) != 0);
    int groups = 0;
    for (size_t i = 0; i < sizeof stages / sizeof *stages && groups <= TRC_MAX_SERIES; i++)
        groups = run_stage(stages[i], &all);
    trc_buffer_free(&spare);
    *count = all.count;
    if (groups > TRC_MAX_SERIES)
        return trc_fail(error, TRC_TOO_LARGE,
                        "There are over %d series. Choose the folder of one study.",
                        TRC_MAX_SERIES);
    return TRC_OK;
}
