/* Names the volumes that grouping/ finds, and lists them in order. */
#include "scan/series.h"

#include "scan/grouping/split.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A series while it is being named and sorted. */
typedef struct candidate {
    const trc_dicom_frame *earliest; /* the frame that the scanner made first */
    trc_series series;
    size_t order_by_number;
} candidate;

static int compare_by_number(const void *first, const void *second)
{
    const trc_dicom_frame *a = ((const candidate *)first)->earliest,
                          *b = ((const candidate *)second)->earliest;
    int order = trc_compare_series_keys(&a->series, &b->series);
    return order ? order : trc_compare_frame_order(a, b);
}

static int compare_by_name(const void *first, const void *second)
{
    const candidate *a = first, *b = second;
    int order = strcmp(a->series.ascii_name, b->series.ascii_name);
    return order ? order : TRC_COMPARE(a->order_by_number, b->order_by_number);
}

/* Returns the length of a path's folder, including its last slash. */
static size_t folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

/* Returns the length of the deepest folder that all series are in. */
static size_t common_folder_length(const char *const *paths, const candidate *candidates,
                                   size_t count)
{
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): every group has a member
    const char *first = paths[candidates->earliest->file];
    size_t length = folder_length(first);
    for (const candidate *c = candidates; c < candidates + count; c++)
        while (length > 0 &&
               (first[length - 1] != '/' || strncmp(first, paths[c->earliest->file], length) != 0))
            length--;
    return length;
}

/* Formats a series' name. `path` is one of its files, relative to the folder that all series are
 * in. */
static void write_name(const candidate *c, const char *description, const char *path, char *name,
                       size_t size)
{
    /* A path may be in any encoding, but the name goes into state files. So only ASCII is kept. */
    char folder[65] = "";
    for (size_t i = 0; i + 1 < folder_length(path) && i + 1 < sizeof folder; i++)
        folder[i] = (char)(path[i] >= ' ' && path[i] <= '~' ? path[i] : '?');
    (void)snprintf(name, size, "%d: %s%s%s, %zu slice%s%s%s", c->earliest->series.number,
                   c->earliest->modality_code, *description ? " " : "", description,
                   c->series.count, c->series.count > 1 ? "s" : "", *folder ? ", in " : "", folder);
}

static void add_suffix(char *name, size_t size, int number)
{
    size_t length = strlen(name);
    (void)snprintf(name + length, size - length, " (%d)", number);
}

/* Names each series, and sorts them by number. A name includes the folder if the series are in
 * different ones, and gets a suffix such as " (2)" if it would not be unique. */
static void name_series(const char *const *paths, candidate *candidates, size_t count)
{
    size_t common = common_folder_length(paths, candidates, count);
    qsort(candidates, count, sizeof *candidates, compare_by_number);
    for (candidate *c = candidates; c < candidates + count; c++) {
        const char *path = paths[c->earliest->file] + common;
        trc_series *s = &c->series;
        write_name(c, c->earliest->description, path, s->name, sizeof s->name);
        write_name(c, c->earliest->ascii_description, path, s->ascii_name, sizeof s->ascii_name);
        c->order_by_number = c - candidates;
    }
    qsort(candidates, count, sizeof *candidates, compare_by_name);
    for (size_t first = 0, i = 1; i < count; i++) {
        trc_series *s = &candidates[i].series;
        if (strcmp(s->ascii_name, candidates[first].series.ascii_name) != 0) {
            first = i;
            continue;
        }
        add_suffix(s->name, sizeof s->name, (int)(i - first) + 1);
        add_suffix(s->ascii_name, sizeof s->ascii_name, (int)(i - first) + 1);
    }
    qsort(candidates, count, sizeof *candidates, compare_by_number);
}

/* Scores a series as the one to open by default. The volume with the chosen file scores highest,
 * unless it is a single slice such as a localiser. Next come the volumes of that file's DICOM
 * series, and then all others. Among equals, the longest wins. */
static double default_score(const trc_series_listing *listing, const trc_series *series,
                            const trc_dicom_frame *chosen)
{
    const trc_series_key *key = &trc_series_frame(listing, series, 0)->series;
    bool same_dicom_series = chosen && trc_compare_series_keys(key, &chosen->series) == 0,
         has_chosen_file = false;
    for (size_t i = 0; same_dicom_series && series->count > 1 && i < series->count; i++) {
        const trc_dicom_frame *frame = trc_series_frame(listing, series, i);
        has_chosen_file |=
            frame->file == chosen->file || (frame->instance && frame->instance == chosen->instance);
    }
    return 1e12 * (same_dicom_series + has_chosen_file) + (double)series->count;
}

static void put_default_first(const trc_series_request *request, const trc_series_listing *listing)
{
    const trc_dicom_frame *chosen = NULL;
    for (size_t i = 0; !chosen && i < request->frame_count; i++)
        chosen = request->frames[i].file == request->chosen_file ? &request->frames[i] : NULL;
    trc_series *all = listing->series.items;
    size_t best = 0;
    double best_score = 0;
    for (size_t i = 0; i < listing->series.count; i++) {
        double score = default_score(listing, &all[i], chosen);
        best = score > best_score ? i : best;
        best_score = fmax(best_score, score);
    }
    trc_series first = all[best];
    memmove(all + 1, all, best * sizeof *all);
    all[0] = first;
}

static trc_status no_memory(trc_error *error)
{
    return trc_fail(error, TRC_NO_MEMORY, "Not enough memory to sort the slices.");
}

/* Makes a series of each group. `members` are sorted by their groups, which count from 1. */
static trc_status list_groups(const trc_series_request *request, const trc_grouped_frame *members,
                              size_t count, trc_series_listing *listing, trc_error *error)
{
    size_t groups = members[count - 1].group;
    candidate *candidates = calloc(groups, sizeof *candidates);
    if (!candidates || !trc_list_reserve(&listing->frames, count, sizeof(void *)) ||
        !trc_list_reserve(&listing->series, groups, sizeof(trc_series))) {
        free(candidates);
        return no_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        candidate *c = &candidates[members[i].group - 1];
        c->series.first = c->series.count++ ? c->series.first : i;
        if (!c->earliest || trc_compare_frame_order(members[i].frame, c->earliest) < 0)
            c->earliest = members[i].frame;
        trc_list_append(&listing->frames, (const void *)&members[i].frame, sizeof(void *));
    }
    name_series(request->paths, candidates, groups);
    for (size_t i = 0; i < groups; i++)
        trc_list_append(&listing->series, &candidates[i].series, sizeof(trc_series));
    free(candidates);
    put_default_first(request, listing);
    return TRC_OK;
}

trc_status trc_find_series(const trc_series_request *request, trc_series_listing *listing,
                           trc_error *error)
{
    listing->series.count = listing->frames.count = 0;
    size_t count = 0;
    trc_grouped_frame *members = calloc(request->frame_count, sizeof *members);
    if (!members)
        return no_memory(error);
    trc_status status = trc_group_frames(request, members, &count, error);
    if (status == TRC_OK)
        status = list_groups(request, members, count, listing, error);
    free(members);
    return status;
}

trc_status trc_choose_series(const trc_series_listing *listing, const char *wanted,
                             const trc_series **chosen, trc_error *error)
{
    const trc_series *all = listing->series.items;
    char names[sizeof error->message] = "";
    int matches = 0;
    for (const trc_series *series = all; series < all + listing->series.count; series++) {
        if (!*wanted || strcmp(wanted, "Auto") == 0 || strcmp(wanted, series->name) == 0 ||
            strcmp(wanted, series->ascii_name) == 0) {
            *chosen = series;
            return TRC_OK;
        }
        char number[16];
        (void)snprintf(number, sizeof number, "%d",
                       trc_series_frame(listing, series, 0)->series.number);
        if (strcmp(wanted, number) == 0)
            *chosen = series, matches++;
        /* The message lists whole names only, because cutting one could split a UTF-8 character. */
        size_t length = strlen(names);
        if (length + strlen(series->name) < 280)
            (void)snprintf(names + length, sizeof names - length, "%s\"%.280s\"",
                           length ? ", " : "", series->name);
    }
    if (matches == 1)
        return TRC_OK;
    return trc_fail(error, TRC_INVALID, "There is %s series \"%.70s\". Choose from %s.",
                    matches ? "more than one" : "no", wanted, names);
}

bool trc_is_rest_of_series(const trc_series_listing *listing, const trc_series *series,
                           const trc_series *other)
{
    const trc_dicom_frame *a = trc_series_frame(listing, series, 0),
                          *b = trc_series_frame(listing, other, 0);
    double normals[2][3];
    trc_cross(a->across, a->down, normals[0]);
    trc_cross(b->across, b->down, normals[1]);
    trc_normalize(normals[0]);
    trc_normalize(normals[1]);
    /* Not every localiser is marked as one. A single slice at an angle to the volume is taken for
     * one. */
    bool turned = fabs(trc_dot(normals[0], normals[1])) < cos(15 * TRC_RADIANS_PER_DEGREE);
    return other != series && trc_compare_series_keys(&a->series, &b->series) == 0 &&
           !b->is_localiser && !(turned && other->count == 1 && series->count > 1);
}

void trc_series_listing_free(trc_series_listing *listing)
{
    trc_list_free(&listing->series);
    trc_list_free(&listing->frames);
}
