/* Splits a group whose slices overlap: phases, repeats and second passes. Scanners also change the
 * attributes that tell those apart within one volume, so the slices' places decide. */
#include "scan/grouping.h"

#include <math.h>
#include <stdlib.h>

/* How some members lie, in the order of their depths. */
typedef struct layout {
    double low, high, spacing;
    bool repeats;  /* two share a place */
    bool even;     /* the gaps are equal */
    bool numbered; /* the numbers rise all the way, or fall */
} layout;

static layout find_layout(const trc_member *members, size_t count)
{
    layout found = {members[0].depth, members[count - 1].depth, .even = true, .numbered = true};
    found.spacing = count > 1 ? (found.high - found.low) / (double)(count - 1) : 0;
    int direction = 0;
    for (const trc_member *m = members + 1; m < members + count; m++) {
        int step = TRC_COMPARE(m->frame->slice.number, m[-1].frame->slice.number);
        found.repeats |= trc_share_a_place(m - 1, m);
        found.even &= fabs(m->depth - m[-1].depth - found.spacing) <= 0.15 * found.spacing;
        found.numbered &= step && step != -direction;
        direction = step;
    }
    return found;
}

/* The members with one key. */
typedef struct block {
    trc_member *members;
    size_t count;
    layout layout;
    const struct block *top; /* if this block starts a volume: the last one chained to it */
    struct block *next_start;
    int64_t part;
} block;

_Static_assert(sizeof(block) <= TRC_SPARE_BYTES, "a group's spare memory holds its blocks");

/* Needs the members sorted by key. Gives the number of blocks, which are in the spare memory. */
static size_t find_blocks(const trc_group *group)
{
    block *blocks = group->spare;
    size_t count = 0;
    for (size_t first = 0, end = 0; first < group->count; first = end) {
        while (end < group->count && group->members[end].key == group->members[first].key)
            end++;
        trc_member *members = group->members + first;
        blocks[count++] =
            (block){members, end - first, .layout = find_layout(members, end - first)};
    }
    return count;
}

static int compare_blocks(const void *first, const void *second)
{
    const block *a = first, *b = second;
    int order = TRC_COMPARE(a->layout.low, b->layout.low);
    return order ? order : trc_compare_frame_order(a->members->frame, b->members->frame);
}

/* Whether `next` goes on where `top` ends, perhaps after sharing a few places with it. A gap of a
 * slice or two counts too, so that the volume is refused for what it lacks. */
static bool continues(const block *top, const block *next)
{
    const layout *a = &top->layout, *b = &next->layout;
    double spacing = fmax(a->spacing, b->spacing), gap = b->low - a->high;
    double shorter = fmin(a->high - a->low, b->high - b->low);
    bool apart = !trc_share_a_place(top->members + top->count - 1, next->members);
    return gap > 0 && apart ? gap <= 3.5 * spacing || spacing == 0
                            : shorter > 0 && -gap <= 0.25 * shorter;
}

/* Where two blocks overlap, the one that was made first keeps its slices. */
static void trim_overlap(const block *top, const block *next)
{
    const trc_member *last = top->members + top->count - 1;
    bool trims_next = trc_compare_frame_order(top->members->frame, next->members->frame) < 0 ||
                      top->members->frame->slice.number == next->members->frame->slice.number;
    const block *trimmed = trims_next ? next : top;
    const trc_member *edge = trims_next ? last : next->members;
    for (trc_member *m = trimmed->members; m < trimmed->members + trimmed->count; m++)
        if ((m->depth < edge->depth) == trims_next || trc_share_a_place(m, edge))
            m->part = TRC_PART_LEFT_OVER;
}

/* Makes volumes of the blocks that follow each other. */
static void chain_blocks(block *blocks, size_t count)
{
    qsort(blocks, count, sizeof *blocks, compare_blocks);
    block *starts = NULL;
    for (block *next = blocks; next < blocks + count; next++) {
        block **start = &starts;
        for (int tries = 0; *start && tries < TRC_MAX_SERIES && !continues((*start)->top, next);
             tries++)
            start = &(*start)->next_start;
        bool chained = *start && continues((*start)->top, next);
        next->part = chained ? (*start)->part : next - blocks;
        for (size_t i = 0; i < next->count; i++)
            next->members[i].part = next->part;
        if (chained)
            trim_overlap((*start)->top, next);
        else
            *start = next;
        (*start)->top = next;
    }
}

/* Whether each block could be a volume by itself. */
static bool are_volumes(const block *blocks, size_t count, bool if_uneven)
{
    bool all = true;
    for (const block *b = blocks; b < blocks + count; b++)
        all &= b->count >= 3 && (b->layout.even || if_uneven);
    return all;
}

static void split_by_key(const trc_group *group)
{
    layout whole = find_layout(group->members, group->count);
    const trc_dicom_frame *frame = group->members->frame;
    trc_sort_by_key(group);
    size_t count = find_blocks(group);
    /* A key that changes with nearly every slice tells nothing. */
    if (count == 1 || 3 * count > 2 * group->count)
        return;
    /* MR takes the odd and the even slices of one volume in turn, which CT never does. */
    bool is_ct = frame->modality == TRC_MODALITY_CT;
    bool thin = frame->thickness > 0 && frame->thickness <= 1.25 * whole.spacing;
    bool one_volume = are_volumes(group->spare, count, is_ct)
                          ? whole.even && !is_ct && (whole.numbered || thin)
                          : whole.even || whole.numbered;
    if (whole.repeats || !one_volume)
        chain_blocks(group->spare, count);
}

void trc_split_by_image_type(const trc_group *group)
{
    for (size_t i = 0; i < group->count; i++)
        group->members[i].key = group->members[i].frame->image_type;
    split_by_key(group);
}

void trc_split_by_acquisition(const trc_group *group)
{
    for (size_t i = 0; i < group->count; i++)
        group->members[i].key = group->members[i].frame->acquisition;
    split_by_key(group);
}

static int compare_by_time(const void *first, const void *second)
{
    return TRC_COMPARE(((const trc_member *)first)->frame->seconds,
                       ((const trc_member *)second)->frame->seconds);
}

/* A pause of some seconds starts another pass. */
void trc_split_by_time(const trc_group *group)
{
    const double pause = 5;
    trc_member *members = group->members;
    qsort(members, group->count, sizeof *members, compare_by_time);
    members[0].key = 0;
    for (size_t i = 1; i < group->count; i++)
        members[i].key = members[i - 1].key +
                         (members[i].frame->seconds - members[i - 1].frame->seconds > pause);
    qsort(members, group->count, sizeof *members, trc_compare_depths);
    split_by_key(group);
}

static int compare_by_order(const void *first, const void *second)
{
    return trc_compare_frame_order(((const trc_member *)first)->frame,
                                   ((const trc_member *)second)->frame);
}

static double number_distance(const trc_member *a, const trc_member *b)
{
    return fabs((double)a->frame->slice.number - b->frame->slice.number);
}

/* Gives the members at a place the parts of those at the place before. Both are in order. If their
 * counts differ, each of the fewer pairs with the nearest number among the others. */
static void match_places(trc_member *before, size_t before_count, trc_member *own, size_t own_count)
{
    bool fewer_before = before_count < own_count;
    trc_member *few = fewer_before ? before : own, *many = fewer_before ? own : before;
    size_t few_count = fewer_before ? before_count : own_count;
    size_t spare = before_count + own_count - 2 * few_count;
    for (size_t i = 0, skipped = 0; i < few_count; i++) {
        while (skipped < spare && number_distance(&few[i], &many[i + skipped + 1]) <
                                      number_distance(&few[i], &many[i + skipped]))
            skipped++;
        if (fewer_before)
            many[i + skipped].part = few[i].part;
        else
            few[i].part = many[i + skipped].part;
    }
}

/* Slices in one place that nothing else tells apart go by their numbers. */
void trc_split_repeats(const trc_group *group)
{
    trc_member *members = group->members;
    for (size_t before = 0, first = 0, end = 0; first < group->count; before = first, first = end) {
        for (end++; end < group->count && trc_share_a_place(&members[first], &members[end]);)
            end++;
        qsort(members + first, end - first, sizeof *members, compare_by_order);
        for (size_t i = first; i < end; i++)
            members[i].part = (int64_t)i;
        match_places(members + before, first - before, members + first, end - first);
    }
    /* A slice that is there twice may have split one volume in two. */
    for (size_t i = 0; i < group->count; i++)
        members[i].key = members[i].part;
    trc_sort_by_key(group);
    chain_blocks(group->spare, find_blocks(group));
}

/* Passes at offset places that nothing else tells apart show in the numbers, which run through the
 * places once for each. */
void trc_split_passes(const trc_group *group)
{
    trc_member *members = group->members;
    layout whole = find_layout(members, group->count);
    if (whole.numbered || (whole.even && members->frame->modality != TRC_MODALITY_CT))
        return;
    qsort(members, group->count, sizeof *members, compare_by_order);
    members[0].key = 0;
    int direction = 0;
    for (size_t i = 1; i < group->count; i++) {
        int step = TRC_COMPARE(members[i].depth, members[i - 1].depth);
        if (members[i].frame->slice.number == members[i - 1].frame->slice.number)
            return;
        members[i].key = members[i - 1].key + (step == -direction);
        /* A pass that runs back starts a little beyond the end of the one before. */
        if (step == -direction && i > 2 &&
            fabs(members[i - 1].depth - members[i - 2].depth) <
                0.85 * fabs(members[i - 2].depth - members[i - 3].depth))
            members[i - 1].key++;
        direction = step == -direction ? 0 : step;
    }
    trc_sort_by_key(group);
    size_t count = find_blocks(group);
    if (are_volumes(group->spare, count, false))
        chain_blocks(group->spare, count);
}
