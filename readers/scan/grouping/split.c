/* Grouping starts with one group for each DICOM series and weighting. These steps then refine the
 * groups, in this order:
 *
 *   1. Split by pixel grid: size, spacing and orientation.
 *   2. Drop copies of a frame.
 *   3. Split by echo time.
 *   4. Where slices overlap, split by image type, acquisition, time, repeats and passes; see
 *      overlaps.h. */
#include "scan/grouping/split.h"

#include "base/buffer.h"
#include "scan/grouping/overlaps.h"

#include <math.h>
#include <stdlib.h>

static int compare_by_subgroup(const void *first, const void *second)
{
    const trc_grouped_frame *a = first, *b = second;
    return a->subgroup != b->subgroup ? TRC_COMPARE(a->subgroup, b->subgroup)
                                      : trc_compare_frame_depths(a, b);
}

static int compare_weightings(const trc_grouped_frame *a, const trc_grouped_frame *b)
{
    int order = trc_compare_series_keys(&a->frame->series, &b->frame->series);
    return order ? order : TRC_COMPARE(a->frame->weighting, b->frame->weighting);
}

static int compare_by_series(const void *first, const void *second)
{
    const trc_grouped_frame *a = first, *b = second;
    int order = compare_weightings(a, b);
    return order ? order : trc_compare_frame_order(a->frame, b->frame);
}

static int compare_by_echo(const void *first, const void *second)
{
    const trc_grouped_frame *a = first, *b = second;
    return TRC_COMPARE(a->frame->echo_time, b->frame->echo_time);
}

/* Returns whether two frames have the same size, spacing and orientation. There is a tolerance,
 * because some files give directions to only three decimals. */
static bool have_same_grid(const trc_dicom_frame *a, const trc_dicom_frame *b)
{
    double corner_error = 0;
    for (int row = 0; row < 3; row++)
        corner_error += fabs(a->across[row] - b->across[row]) * a->width +
                        fabs(a->down[row] - b->down[row]) * a->height;
    return a->width == b->width && a->height == b->height &&
           corner_error <= 0.001 * ((double)a->width + a->height) * trc_frame_pixel_size(a);
}

/* Makes a subgroup of each pixel grid, and sets each member's depth along that grid's normal. */
static void split_by_grid(const trc_frame_group *group)
{
    const trc_dicom_frame **grids = (const trc_dicom_frame **)group->scratch;
    int count = 0;
    for (trc_grouped_frame *member = group->members; member < group->members + group->count;
         member++) {
        while (member->subgroup < count && !have_same_grid(grids[member->subgroup], member->frame))
            member->subgroup++;
        if (member->subgroup == count && count <= TRC_MAX_SERIES)
            grids[count++] = member->frame;
        const trc_dicom_frame *grid =
            member->subgroup < count ? grids[member->subgroup] : member->frame;
        double normal[3];
        trc_cross(grid->across, grid->down, normal);
        trc_normalize(normal);
        double depth = trc_dot(normal, member->frame->slice.position);
        member->depth = isfinite(depth) ? depth : 0; /* trc_stack_plan() refuses it later */
    }
}

/* Returns whether two frames are the same image in different files. */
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

/* A copy has the position and instance number of its original. The two are therefore sorted close
 * together, and each frame is compared with only a few before it. */
static void drop_copies(const trc_frame_group *group)
{
    enum { MOST_COMPARISONS = 8 };
    for (size_t i = 1; i < group->count; i++) {
        trc_grouped_frame *member = &group->members[i];
        for (size_t back = 1; back <= i && back <= MOST_COMPARISONS && !member->subgroup; back++) {
            const trc_grouped_frame *other = member - back;
            if (other->frame->slice.number == member->frame->slice.number && !other->subgroup &&
                is_copy(group->request, other->frame, member->frame))
                member->subgroup = TRC_SUBGROUP_DROPPED;
        }
    }
}

/* Echo times within 1% count as one echo, because scanners report it with slightly varying
 * times. */
static void split_by_echo(const trc_frame_group *group)
{
    trc_grouped_frame *members = group->members;
    qsort(members, group->count, sizeof *members, compare_by_echo);
    for (size_t i = 1; i < group->count; i++) {
        double previous_time = members[i - 1].frame->echo_time, time = members[i].frame->echo_time;
        members[i].subgroup = members[i - 1].subgroup + (time - previous_time > 0.01 * time);
    }
}

/* Runs `split` on each group in `all`, and makes a new group of each subgroup. Removes the dropped
 * frames, and returns the number of groups. */
static int apply_split(void (*split)(const trc_frame_group *), trc_frame_group *all)
{
    size_t kept = 0;
    int groups = 0;
    for (size_t first = 0, end = 0; first < all->count; first = end) {
        trc_grouped_frame *members = all->members;
        for (; end < all->count && members[end].group == members[first].group; end++)
            members[end].subgroup = 0;
        split(&(trc_frame_group){all->request, members + first, end - first, all->scratch});
        qsort(members + first, end - first, sizeof *members, compare_by_subgroup);
        int64_t subgroup = TRC_SUBGROUP_DROPPED;
        for (size_t i = first; i < end; i++) {
            groups += members[i].subgroup != subgroup;
            subgroup = members[i].subgroup;
            members[i].group = groups;
            if (subgroup != TRC_SUBGROUP_DROPPED)
                members[kept++] = members[i];
        }
    }
    all->count = kept;
    return groups;
}

trc_status trc_group_frames(const trc_series_request *request, trc_grouped_frame *members,
                            size_t *count, trc_error *error)
{
    static void (*const splits[])(const trc_frame_group *) = {split_by_grid,
                                                              drop_copies,
                                                              split_by_echo,
                                                              trc_split_by_image_type,
                                                              trc_split_by_acquisition,
                                                              trc_split_by_time,
                                                              trc_split_repeats,
                                                              trc_split_passes};
    trc_buffer scratch = {0};
    TRC_TRY(trc_buffer_reserve(&scratch, request->frame_count, TRC_SCRATCH_BYTES_PER_FRAME,
                               "the slices", error));
    trc_frame_group all = {request, members, request->frame_count, scratch.data};
    for (size_t i = 0; i < all.count; i++)
        members[i] = (trc_grouped_frame){.frame = &request->frames[i]};
    qsort(members, all.count, sizeof *members, compare_by_series);
    for (size_t i = 1; i < all.count; i++)
        members[i].group =
            members[i - 1].group + (compare_weightings(&members[i - 1], &members[i]) != 0);
    int groups = 0;
    for (size_t i = 0; i < sizeof splits / sizeof *splits && groups <= TRC_MAX_SERIES; i++)
        groups = apply_split(splits[i], &all);
    trc_buffer_free(&scratch);
    *count = all.count;
    if (groups > TRC_MAX_SERIES)
        return trc_fail(error, TRC_TOO_LARGE,
                        "There are over %d series. Choose the folder of one study.",
                        TRC_MAX_SERIES);
    return TRC_OK;
}
