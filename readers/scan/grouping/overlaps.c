/* Each trc_split function gives a group's DICOM frames a key, such as their acquisition. The frames
 * that share a key are a *substack*. Substacks that continue one another are then chained into a
 * volume, and each chain is a subgroup. A frame's *depth* is its position along the slices'
 * normal. */
#include "scan/grouping/overlaps.h"

#include <math.h>
#include <stdlib.h>

/* How some frames are spread along the normal. */
typedef struct layout {
    double low, high, spacing; /* the first and last depths, and the mean gap */
    bool repeats;              /* two frames have the same depth */
    bool even;                 /* every gap is within 15% of the mean */
    bool numbered;             /* the instance numbers rise all the way, or fall all the way */
} layout;

/* `members` must be sorted by depth. */
static layout find_layout(const trc_grouped_frame *members, size_t count)
{
    layout found = {members[0].depth, members[count - 1].depth, .even = true, .numbered = true};
    found.spacing = count > 1 ? (found.high - found.low) / (double)(count - 1) : 0;
    int direction = 0;
    for (const trc_grouped_frame *m = members + 1; m < members + count; m++) {
        int step = TRC_COMPARE(m->frame->slice.number, m[-1].frame->slice.number);
        found.repeats |= trc_frames_coincide(m - 1, m);
        found.even &= fabs(m->depth - m[-1].depth - found.spacing) <= 0.15 * found.spacing;
        found.numbered &= step && step != -direction;
        direction = step;
    }
    return found;
}

/* The members of a group that have the same key. */
typedef struct substack {
    trc_grouped_frame *members;
    size_t count;
    layout layout;
    const struct substack *top;  /* in the first substack of a chain: the last one so far */
    struct substack *next_start; /* in the first substack of a chain: the first of the next chain */
    int64_t subgroup;
} substack;

_Static_assert(sizeof(substack) <= TRC_SCRATCH_BYTES_PER_FRAME,
               "a group's scratch memory holds its substacks");

/* Lists the substacks in the group's scratch memory, and returns their number. The members must be
 * sorted by key. */
static size_t find_substacks(const trc_frame_group *group)
{
    substack *substacks = group->scratch;
    size_t count = 0;
    for (size_t first = 0, end = 0; first < group->count; first = end) {
        while (end < group->count && group->members[end].key == group->members[first].key)
            end++;
        trc_grouped_frame *members = group->members + first;
        substacks[count++] =
            (substack){members, end - first, .layout = find_layout(members, end - first)};
    }
    return count;
}

static int compare_substacks(const void *first, const void *second)
{
    const substack *a = first, *b = second;
    int order = TRC_COMPARE(a->layout.low, b->layout.low);
    return order ? order : trc_compare_frame_order(a->members->frame, b->members->frame);
}

/* Returns whether `next` goes on where `top` ends. They may overlap by a quarter of the shorter
 * one. They may also leave a gap of a slice or two. A volume with missing slices then stays whole
 * and is refused later, rather than being opened in halves. */
static bool continues(const substack *top, const substack *next)
{
    const layout *a = &top->layout, *b = &next->layout;
    double spacing = fmax(a->spacing, b->spacing), gap = b->low - a->high;
    double shorter = fmin(a->high - a->low, b->high - b->low);
    bool distinct = !trc_frames_coincide(top->members + top->count - 1, next->members);
    bool small_gap = gap <= 3.5 * spacing || spacing == 0;
    bool small_overlap = shorter > 0 && -gap <= 0.25 * shorter;
    return gap > 0 && distinct ? small_gap : small_overlap;
}

/* Where two chained substacks overlap, the one that the scanner made first keeps its frames. The
 * other's frames there are marked as left over. */
static void trim_overlap(const substack *top, const substack *next)
{
    const trc_grouped_frame *last = top->members + top->count - 1;
    bool trims_next = trc_compare_frame_order(top->members->frame, next->members->frame) < 0 ||
                      top->members->frame->slice.number == next->members->frame->slice.number;
    const substack *trimmed = trims_next ? next : top;
    const trc_grouped_frame *edge = trims_next ? last : next->members;
    for (trc_grouped_frame *m = trimmed->members; m < trimmed->members + trimmed->count; m++)
        if ((m->depth < edge->depth) == trims_next || trc_frames_coincide(m, edge))
            m->subgroup = TRC_SUBGROUP_LEFT_OVER;
}

/* Appends each substack to the first chain that it continues, or starts a new chain with it. Each
 * chain becomes a subgroup. */
static void chain_substacks(substack *substacks, size_t count)
{
    qsort(substacks, count, sizeof *substacks, compare_substacks);
    substack *starts = NULL;
    for (substack *next = substacks; next < substacks + count; next++) {
        substack **start = &starts;
        for (int tries = 0; *start && tries < TRC_MAX_SERIES && !continues((*start)->top, next);
             tries++)
            start = &(*start)->next_start;
        bool chained = *start && continues((*start)->top, next);
        next->subgroup = chained ? (*start)->subgroup : next - substacks;
        for (size_t i = 0; i < next->count; i++)
            next->members[i].subgroup = next->subgroup;
        if (chained)
            trim_overlap((*start)->top, next);
        else
            *start = next;
        (*start)->top = next;
    }
}

/* Returns whether each substack could be a volume by itself. */
static bool are_volumes(const substack *substacks, size_t count, bool allow_uneven)
{
    bool all = true;
    for (const substack *b = substacks; b < substacks + count; b++)
        all &= b->count >= 3 && (b->layout.even || allow_uneven);
    return all;
}

/* Splits a group by the members' keys, unless it looks like one volume in spite of them. */
static void split_by_key(const trc_frame_group *group)
{
    layout whole = find_layout(group->members, group->count);
    const trc_dicom_frame *frame = group->members->frame;
    trc_sort_frames_by_key(group);
    size_t count = find_substacks(group);
    /* A key that changes with nearly every slice does not tell volumes apart. */
    if (count == 1 || 3 * count > 2 * group->count)
        return;
    /* MR may acquire a volume's odd and even slices in separate passes. CT never does. */
    bool is_ct = frame->modality == TRC_MODALITY_CT;
    /* Thin slices barely overlap at the whole group's spacing, so they may be one volume. */
    bool thin = frame->thickness > 0 && frame->thickness <= 1.25 * whole.spacing;
    /* It takes more evidence to keep a group whole if each substack could stand alone. */
    bool one_volume = are_volumes(group->scratch, count, is_ct)
                          ? whole.even && !is_ct && (whole.numbered || thin)
                          : whole.even || whole.numbered;
    if (whole.repeats || !one_volume)
        chain_substacks(group->scratch, count);
}

void trc_split_by_image_type(const trc_frame_group *group)
{
    for (size_t i = 0; i < group->count; i++)
        group->members[i].key = group->members[i].frame->image_type;
    split_by_key(group);
}

void trc_split_by_acquisition(const trc_frame_group *group)
{
    for (size_t i = 0; i < group->count; i++)
        group->members[i].key = group->members[i].frame->acquisition;
    split_by_key(group);
}

static int compare_by_time(const void *first, const void *second)
{
    return TRC_COMPARE(((const trc_grouped_frame *)first)->frame->seconds,
                       ((const trc_grouped_frame *)second)->frame->seconds);
}

void trc_split_by_time(const trc_frame_group *group)
{
    const double pause = 5; /* in seconds */
    trc_grouped_frame *members = group->members;
    qsort(members, group->count, sizeof *members, compare_by_time);
    members[0].key = 0;
    for (size_t i = 1; i < group->count; i++)
        members[i].key = members[i - 1].key +
                         (members[i].frame->seconds - members[i - 1].frame->seconds > pause);
    qsort(members, group->count, sizeof *members, trc_compare_frame_depths);
    split_by_key(group);
}

static int compare_by_order(const void *first, const void *second)
{
    return trc_compare_frame_order(((const trc_grouped_frame *)first)->frame,
                                   ((const trc_grouped_frame *)second)->frame);
}

static double number_distance(const trc_grouped_frame *a, const trc_grouped_frame *b)
{
    return fabs((double)a->frame->slice.number - b->frame->slice.number);
}

/* Pairs the frames at one depth, `own`, with those at the depth before, and gives them the
 * subgroups of their partners. Both lists are in the scanner's order. If one is longer, each frame
 * of the shorter pairs with the nearest instance number. */
static void match_repeats(trc_grouped_frame *before, size_t before_count, trc_grouped_frame *own,
                          size_t own_count)
{
    bool fewer_before = before_count < own_count;
    trc_grouped_frame *few = fewer_before ? before : own, *many = fewer_before ? own : before;
    size_t few_count = fewer_before ? before_count : own_count;
    size_t surplus = before_count + own_count - 2 * few_count;
    for (size_t i = 0, skipped = 0; i < few_count; i++) {
        while (skipped < surplus && number_distance(&few[i], &many[i + skipped + 1]) <
                                        number_distance(&few[i], &many[i + skipped]))
            skipped++;
        if (fewer_before)
            many[i + skipped].subgroup = few[i].subgroup;
        else
            few[i].subgroup = many[i + skipped].subgroup;
    }
}

void trc_split_repeats(const trc_frame_group *group)
{
    trc_grouped_frame *members = group->members;
    for (size_t before = 0, first = 0, end = 0; first < group->count; before = first, first = end) {
        for (end++; end < group->count && trc_frames_coincide(&members[first], &members[end]);)
            end++;
        qsort(members + first, end - first, sizeof *members, compare_by_order);
        for (size_t i = first; i < end; i++)
            members[i].subgroup = (int64_t)i;
        match_repeats(members + before, first - before, members + first, end - first);
    }
    /* One duplicated slice may have split a volume in two, so the halves are chained again. */
    for (size_t i = 0; i < group->count; i++)
        members[i].key = members[i].subgroup;
    trc_sort_frames_by_key(group);
    chain_substacks(group->scratch, find_substacks(group));
}

void trc_split_passes(const trc_frame_group *group)
{
    trc_grouped_frame *members = group->members;
    layout whole = find_layout(members, group->count);
    if (whole.numbered || (whole.even && members->frame->modality != TRC_MODALITY_CT))
        return;
    /* In the scanner's order, a new pass starts wherever the depth turns round. */
    qsort(members, group->count, sizeof *members, compare_by_order);
    members[0].key = 0;
    int direction = 0;
    for (size_t i = 1; i < group->count; i++) {
        int step = TRC_COMPARE(members[i].depth, members[i - 1].depth);
        if (members[i].frame->slice.number == members[i - 1].frame->slice.number)
            return;
        members[i].key = members[i - 1].key + (step == -direction);
        /* A pass that runs backwards starts a little beyond the end of the previous one. So if the
         * step before the turn was short, the previous frame belongs to the new pass. */
        if (step == -direction && i > 2 &&
            fabs(members[i - 1].depth - members[i - 2].depth) <
                0.85 * fabs(members[i - 2].depth - members[i - 3].depth))
            members[i - 1].key++;
        direction = step == -direction ? 0 : step;
    }
    trc_sort_frames_by_key(group);
    size_t count = find_substacks(group);
    if (are_volumes(group->scratch, count, false))
        chain_substacks(group->scratch, count);
}
