/* Lists the volumes that grouping.c finds, in order and with names. */
#include "scan/grouping.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void trc_place_frame(trc_dicom_frame *frame, const double position[3], const double orientation[6],
                     const double spacing[2], double shift)
{
    double axes[2][3], normal[3];
    memcpy(axes, orientation, sizeof axes);
    trc_normalize(axes[0]);
    trc_normalize(axes[1]);
    trc_cross(axes[0], axes[1], normal);
    for (int row = 0; row < 3; row++) {
        frame->slice.position[row] = position[row] + shift * normal[row];
        frame->across[row] = axes[0][row] * spacing[1];
        frame->down[row] = axes[1][row] * spacing[0];
    }
}

/* A series while the listing is being made. */
typedef struct draft {
    const trc_dicom_frame *earliest;
    trc_series series;
    size_t rank;
} draft;

static int compare_by_number(const void *first, const void *second)
{
    const trc_dicom_frame *a = ((const draft *)first)->earliest,
                          *b = ((const draft *)second)->earliest;
    int order = trc_compare_series_keys(&a->series, &b->series);
    return order ? order : trc_compare_frame_order(a, b);
}

static int compare_by_name(const void *first, const void *second)
{
    const draft *a = first, *b = second;
    int order = strcmp(a->series.ascii_name, b->series.ascii_name);
    return order ? order : TRC_COMPARE(a->rank, b->rank);
}

/* With its last slash. */
static size_t folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

static size_t common_folder_length(const char *const *paths, const draft *drafts, size_t count)
{
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): every group has a member
    const char *first = paths[drafts->earliest->file];
    size_t length = folder_length(first);
    for (const draft *d = drafts; d < drafts + count; d++)
        while (length > 0 &&
               (first[length - 1] != '/' || strncmp(first, paths[d->earliest->file], length) != 0))
            length--;
    return length;
}

/* `path` is that of a file, from the folder that all series are in. */
static void write_name(const draft *d, const char *description, const char *path, char *name,
                       size_t size)
{
    /* A path may be in any encoding, and a state file has to be in one. */
    char folder[65] = "";
    for (size_t i = 0; i + 1 < folder_length(path) && i + 1 < sizeof folder; i++)
        folder[i] = (char)(path[i] >= ' ' && path[i] <= '~' ? path[i] : '?');
    (void)snprintf(name, size, "%d: %s%s%s, %zu slice%s%s%s", d->earliest->series.number,
                   d->earliest->modality_code, *description ? " " : "", description,
                   d->series.count, d->series.count > 1 ? "s" : "", *folder ? ", in " : "", folder);
}

static void add_suffix(char *name, size_t size, int number)
{
    size_t length = strlen(name);
    (void)snprintf(name + length, size - length, " (%d)", number);
}

/* Names tell the folders if those differ, and get a suffix if they would be equal. */
static void name_series(const char *const *paths, draft *drafts, size_t count)
{
    size_t common = common_folder_length(paths, drafts, count);
    qsort(drafts, count, sizeof *drafts, compare_by_number);
    for (draft *d = drafts; d < drafts + count; d++) {
        const char *path = paths[d->earliest->file] + common;
        trc_series *s = &d->series;
        write_name(d, d->earliest->description, path, s->name, sizeof s->name);
        write_name(d, d->earliest->ascii_description, path, s->ascii_name, sizeof s->ascii_name);
        d->rank = d - drafts;
    }
    qsort(drafts, count, sizeof *drafts, compare_by_name);
    for (size_t first = 0, i = 1; i < count; i++) {
        trc_series *s = &drafts[i].series;
        if (strcmp(s->ascii_name, drafts[first].series.ascii_name) != 0) {
            first = i;
            continue;
        }
        add_suffix(s->name, sizeof s->name, (int)(i - first) + 1);
        add_suffix(s->ascii_name, sizeof s->ascii_name, (int)(i - first) + 1);
    }
    qsort(drafts, count, sizeof *drafts, compare_by_number);
}

/* The volume of the chosen file, unless that is a lone slice such as a localiser; else the longest
 * of its series; else the longest of all. */
static double merit(const trc_series_listing *listing, const trc_series *series,
                    const trc_dicom_frame *chosen)
{
    const trc_series_key *key = &trc_series_frame(listing, series, 0)->series;
    bool related = chosen && trc_compare_series_keys(key, &chosen->series) == 0, holds = false;
    for (size_t i = 0; related && series->count > 1 && i < series->count; i++) {
        const trc_dicom_frame *frame = trc_series_frame(listing, series, i);
        holds |=
            frame->file == chosen->file || (frame->instance && frame->instance == chosen->instance);
    }
    return 1e12 * (related + holds) + (double)series->count;
}

static void put_best_first(const trc_series_request *request, const trc_series_listing *listing)
{
    const trc_dicom_frame *chosen = NULL;
    for (size_t i = 0; !chosen && i < request->frame_count; i++)
        chosen = request->frames[i].file == request->chosen_file ? &request->frames[i] : NULL;
    trc_series *all = listing->series.items;
    size_t best = 0;
    double most = 0;
    for (size_t i = 0; i < listing->series.count; i++) {
        double own = merit(listing, &all[i], chosen);
        best = own > most ? i : best;
        most = fmax(most, own);
    }
    trc_series first = all[best];
    memmove(all + 1, all, best * sizeof *all);
    all[0] = first;
}

static trc_status no_memory(trc_error *error)
{
    return trc_fail(error, TRC_NO_MEMORY, "Not enough memory to sort the slices.");
}

static trc_status list_groups(const trc_series_request *request, const trc_member *members,
                              size_t count, trc_series_listing *listing, trc_error *error)
{
    size_t groups = members[count - 1].group;
    draft *drafts = calloc(groups, sizeof *drafts);
    if (!drafts || !trc_list_reserve(&listing->frames, count, sizeof(void *)) ||
        !trc_list_reserve(&listing->series, groups, sizeof(trc_series))) {
        free(drafts);
        return no_memory(error);
    }
    for (size_t i = 0; i < count; i++) {
        draft *d = &drafts[members[i].group - 1];
        d->series.first = d->series.count++ ? d->series.first : i;
        if (!d->earliest || trc_compare_frame_order(members[i].frame, d->earliest) < 0)
            d->earliest = members[i].frame;
        trc_list_append(&listing->frames, (const void *)&members[i].frame, sizeof(void *));
    }
    name_series(request->paths, drafts, groups);
    for (size_t i = 0; i < groups; i++)
        trc_list_append(&listing->series, &drafts[i].series, sizeof(trc_series));
    free(drafts);
    put_best_first(request, listing);
    return TRC_OK;
}

trc_status trc_find_series(const trc_series_request *request, trc_series_listing *listing,
                           trc_error *error)
{
    listing->series.count = listing->frames.count = 0;
    size_t count = 0;
    trc_member *members = calloc(request->frame_count, sizeof *members);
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
        /* Only whole names, since half a letter is not UTF-8. */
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
    /* Not every localiser says that it is one. */
    bool turned = fabs(trc_dot(normals[0], normals[1])) < cos(15 * TRC_RADIANS_PER_DEGREE);
    return other != series && trc_compare_series_keys(&a->series, &b->series) == 0 &&
           !b->is_localiser && !(turned && other->count == 1 && series->count > 1);
}

void trc_series_listing_free(trc_series_listing *listing)
{
    trc_list_free(&listing->series);
    trc_list_free(&listing->frames);
}
