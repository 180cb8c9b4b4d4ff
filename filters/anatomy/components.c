#include "anatomy/components.h"

#include "base/list.h"

#include <stdlib.h>
#include <string.h>

/* While runs are being joined, a run's `component` is its parent: an earlier run, or itself. */
static int32_t find_root(trc_mask_run *runs, int32_t run)
{
    while (runs[run].component != run)
        run = runs[run].component = runs[runs[run].component].component;
    return run;
}

/* Unites the runs of a row with those that they touch in an earlier row, which lies `step` cells
 * before it. `row` and `earlier` each hold the index of the row's first run, and of the run after
 * its last. */
static void join_rows(trc_mask_run *runs, const int32_t row[2], const int32_t earlier[2],
                      ptrdiff_t step)
{
    for (int32_t a = row[0], b = earlier[0]; a < row[1] && b < earlier[1];) {
        if (runs[a].first < runs[b].end + step && runs[b].first + step < runs[a].end) {
            int32_t own = find_root(runs, a), other = find_root(runs, b);
            runs[own > other ? own : other].component = own > other ? other : own;
        }
        runs[a].end < runs[b].end + step ? a++ : b++;
    }
}

/* Appends the runs of the row that starts at cell `first`. Returns false if memory runs out. */
static bool add_runs(const uint8_t *mask, ptrdiff_t first, int width, trc_list *runs)
{
    if (!trc_list_reserve(runs, runs->count + width / 2 + 1, sizeof(trc_mask_run)))
        return false;
    const uint8_t *end = mask + first + width;
    for (const uint8_t *at = mask + first; (at = memchr(at, 1, end - at));) {
        const uint8_t *after = memchr(at, 0, end - at);
        after = after ? after : end;
        ((trc_mask_run *)runs->items)[runs->count] =
            (trc_mask_run){(int32_t)(at - mask), (int32_t)(after - mask), (int32_t)runs->count};
        runs->count++;
        at = after;
    }
    return true;
}

/* Lists the mask's runs, and numbers their components from 0. Returns the number of components, or
 * -1 if memory runs out. */
static int32_t label_runs(const trc_coarse_grid *grid, const uint8_t *mask,
                          trc_connectivity connectivity, trc_list *list)
{
    int height = grid->size[1], row_count = height * grid->size[2];
    int32_t *starts = calloc(row_count + 1, sizeof *starts), count = 0;
    bool fits = starts != NULL;
    for (int row = 0; fits && row < row_count; row++) {
        fits = add_runs(mask, row * grid->strides[1], grid->size[0], list);
        starts[row + 1] = (int32_t)list->count;
        if (row % height > 0)
            join_rows(list->items, starts + row, starts + row - 1, grid->strides[1]);
        if (row >= height && connectivity == TRC_CONNECT_3D)
            join_rows(list->items, starts + row, starts + row - height, grid->strides[2]);
    }
    free(starts);
    /* Replaces each parent by a component's number. A parent comes before its children, so it
     * already has that number when they are reached. */
    trc_mask_run *runs = list->items;
    for (int32_t run = 0; run < (int32_t)list->count; run++)
        runs[run].component =
            runs[run].component == run ? count++ : runs[runs[run].component].component;
    return fits ? count : -1;
}

trc_status trc_filter_components(const trc_coarse_grid *grid, uint8_t *mask,
                                 const trc_component_filter *filter, bool *kept, trc_error *error)
{
    trc_list list = {0};
    int32_t count = label_runs(grid, mask, filter->connectivity, &list);
    size_t size = filter->stats_size;
    char *stats = count < 0 ? NULL : calloc(count + 1, size);
    const trc_mask_run *runs = list.items;
    bool fits = stats != NULL, any = false;
    for (size_t i = 0; fits && i < list.count; i++)
        filter->add(filter->context, &runs[i], stats + runs[i].component * size);
    for (size_t i = 0; fits && i < list.count; i++)
        if (filter->keeps(filter->context, stats + runs[i].component * size))
            any = true;
        else
            memset(mask + runs[i].first, 0, runs[i].end - runs[i].first);
    if (kept)
        *kept = any;
    free(stats);
    trc_list_free(&list);
    return fits ? TRC_OK
                : trc_fail(error, TRC_NO_MEMORY,
                           "Not enough memory to study the scan. Close other data.");
}

typedef struct mark_search {
    const uint8_t *marks;
    uint8_t bits;
} mark_search;

static void note_marks(const void *context, const trc_mask_run *run, void *marked)
{
    const mark_search *search = context;
    for (int32_t cell = run->first; cell < run->end && !*(bool *)marked; cell++)
        *(bool *)marked = search->marks[cell] & search->bits;
}

static bool is_marked(__attribute__((unused)) const void *context, const void *marked)
{
    return *(const bool *)marked;
}

trc_status trc_keep_marked(const trc_coarse_grid *grid, uint8_t *mask, const uint8_t *marks,
                           uint8_t bits, trc_error *error)
{
    trc_component_filter filter = {TRC_CONNECT_3D, sizeof(bool), note_marks, is_marked,
                                   &(mark_search){marks, bits}};
    return trc_filter_components(grid, mask, &filter, NULL, error);
}

static void note_edge(const void *context, const trc_mask_run *run, void *touches_edge)
{
    const int *size = ((const trc_coarse_grid *)context)->size;
    int x = run->first % size[0], y = run->first / size[0] % size[1];
    *(bool *)touches_edge |=
        x == 0 || x + run->end - run->first == size[0] || y == 0 || y + 1 == size[1];
}

static bool is_enclosed(__attribute__((unused)) const void *context, const void *touches_edge)
{
    return !*(const bool *)touches_edge;
}

trc_status trc_keep_enclosed(const trc_coarse_grid *grid, uint8_t *mask, trc_error *error)
{
    trc_component_filter filter = {TRC_CONNECT_AXIAL, sizeof(bool), note_edge, is_enclosed, grid};
    return trc_filter_components(grid, mask, &filter, NULL, error);
}
