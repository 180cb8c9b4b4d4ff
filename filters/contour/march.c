/* Marches through a strip, a row of cells at a time. */
#include "base/simd/bits.h"
#include "base/simd/simd.h"
#include "contour/strip.h"

/* A cell's vertices, in the order in which two rows of trc_numbers have them. */
enum { C0, BOTTOM, C1, LEFT, C3, TOP, C2, RIGHT };

typedef struct cell_case {
    uint8_t segment_count, segments[4], triangle_count, triangles[16];
} cell_case;

/* Bit i is corner i, anticlockwise from the lower left. A saddle's two may be joined. */
enum { JOINED = 16 };
static const cell_case CASES[2 * JOINED] = {
    [1] = {1, {BOTTOM, LEFT}, 1, {C0, BOTTOM, LEFT}},
    [2] = {1, {RIGHT, BOTTOM}, 1, {C1, RIGHT, BOTTOM}},
    [4] = {1, {TOP, RIGHT}, 1, {C2, TOP, RIGHT}},
    [8] = {1, {LEFT, TOP}, 1, {C3, LEFT, TOP}},
    [3] = {1, {RIGHT, LEFT}, 2, {C0, C1, RIGHT, C0, RIGHT, LEFT}},
    [6] = {1, {TOP, BOTTOM}, 2, {C1, C2, TOP, C1, TOP, BOTTOM}},
    [12] = {1, {LEFT, RIGHT}, 2, {C2, C3, LEFT, C2, LEFT, RIGHT}},
    [9] = {1, {BOTTOM, TOP}, 2, {C3, C0, BOTTOM, C3, BOTTOM, TOP}},
    [7] = {1, {TOP, LEFT}, 3, {C1, C2, TOP, C1, TOP, LEFT, C1, LEFT, C0}},
    [14] = {1, {LEFT, BOTTOM}, 3, {C2, C3, LEFT, C2, LEFT, BOTTOM, C2, BOTTOM, C1}},
    [13] = {1, {BOTTOM, RIGHT}, 3, {C3, C0, BOTTOM, C3, BOTTOM, RIGHT, C3, RIGHT, C2}},
    [11] = {1, {RIGHT, TOP}, 3, {C0, C1, RIGHT, C0, RIGHT, TOP, C0, TOP, C3}},
    [5] = {2, {BOTTOM, LEFT, TOP, RIGHT}, 2, {C0, BOTTOM, LEFT, C2, TOP, RIGHT}},
    [10] = {2, {RIGHT, BOTTOM, LEFT, TOP}, 2, {C1, RIGHT, BOTTOM, C3, LEFT, TOP}},
    [5 | JOINED] = {2,
                    {BOTTOM, RIGHT, TOP, LEFT},
                    4,
                    {C0, BOTTOM, LEFT, BOTTOM, RIGHT, LEFT, RIGHT, TOP, LEFT, C2, TOP, RIGHT}},
    [10 | JOINED] = {2,
                     {LEFT, BOTTOM, RIGHT, TOP},
                     4,
                     {C1, RIGHT, BOTTOM, BOTTOM, RIGHT, LEFT, RIGHT, TOP, LEFT, C3, LEFT, TOP}}};

/* Adds a crossing on each edge in `edges` that runs from `samples` to `step` further on; or
 * with no `samples`, a corner. */
TRC_INLINE void add_crossings(const trc_strip *strip, uint64_t edges, const double *samples,
                              ptrdiff_t step, uint32_t place, int32_t *numbers, ptrdiff_t spacing)
{
    trc_vertex *vertices = trc_items(strip->patch, TRC_VERTICES);
    int32_t count = strip->patch->counts[TRC_VERTICES];
    double level = strip->levels[0];
    FOR_EACH_BIT (i, edges) {
        float t = samples ? trc_crossing(samples[i], samples[i + step], level) : 0;
        vertices[count] = (trc_vertex){place + ((uint32_t)i << TRC_X_SHIFT), t};
        numbers[spacing * i] = count++;
    }
    strip->patch->counts[TRC_VERTICES] = count;
}

/* Numbers all that plain cells need on a row of samples, so that those need never ask. */
TRC_INLINE void begin_samples(trc_strip *strip, int row, int above, bool filled)
{
    strip->fresh[above] = strip->patch->counts[TRC_VERTICES];
    const uint64_t *before = trc_plane_at(strip, TRC_PLAIN, row - 1);
    const uint64_t *after = trc_plane_at(strip, TRC_PLAIN, row);
    for (ptrdiff_t w = 0; w < strip->words; w++) {
        uint64_t cells = before[w] | after[w];
        uint64_t corners =
            filled ? cells | trc_from_left(before + w) | trc_from_left(after + w) : 0;
        if (!(cells | corners))
            continue;
        uint32_t place = (uint32_t)(64 * w) << TRC_X_SHIFT | row << TRC_ROW_SHIFT;
        trc_numbers *numbers = strip->numbers[above] + 64 * w;
        add_crossings(strip, cells & trc_plane_at(strip, TRC_ACROSS, row)[w],
                      trc_samples_at(strip, row) + 64 * w, 1, place | TRC_ALONG_X, &numbers->across,
                      2);
        add_crossings(strip, corners & trc_plane_at(strip, TRC_INSIDE, row)[w], NULL, 0, place,
                      &numbers->corner, 2);
    }
}

TRC_INLINE void begin_uprights(trc_strip *strip)
{
    int row = strip->row;
    strip->fresh[2] = strip->patch->counts[TRC_VERTICES];
    const uint64_t *plain = trc_plane_at(strip, TRC_PLAIN, row);
    for (ptrdiff_t w = 0; w < strip->words; w++)
        add_crossings(
            strip, (plain[w] | trc_from_left(plain + w)) & trc_plane_at(strip, TRC_UPWARD, row)[w],
            trc_samples_at(strip, row) + 64 * w, strip->stride,
            (uint32_t)(64 * w) << TRC_X_SHIFT | row << TRC_ROW_SHIFT | TRC_ALONG_Y,
            strip->uprights + 64 * w, 1);
}

/* Cases have from one to four triangles, and writing the most needs no branch. */
TRC_INLINE void add_plain_cells(const trc_strip *strip, ptrdiff_t w, uint64_t cells,
                                const uint8_t cases[64], bool filled, bool outlines)
{
    trc_patch *patch = strip->patch;
    int32_t segment_count = patch->counts[TRC_SEGMENTS],
            triangle_count = patch->counts[TRC_TRIANGLES];
    trc_segment *segments = trc_items(patch, TRC_SEGMENTS);
    int32_t(*triangles)[3] = trc_items(patch, TRC_TRIANGLES);
    const trc_numbers *below = strip->numbers[0] + 64 * w, *above = strip->numbers[1] + 64 * w;
    const int32_t *uprights = strip->uprights + 64 * w;
    FOR_EACH_BIT (i, cells) {
        /* The numbers travel as the bits of floats, for which there is a look-up. */
        typedef float four __attribute__((vector_size(16)));
        four lower, upper;
        float sides[2];
        memcpy(&lower, below + i, sizeof lower);
        memcpy(&upper, above + i, sizeof upper);
        memcpy(sides, uprights + i, sizeof sides);
        float numbers __attribute__((vector_size(32))) = {lower[0], lower[1], lower[2], sides[0],
                                                          upper[0], upper[1], upper[2], sides[1]};
        const float *table = (const float *)&numbers;
        const cell_case *known = &CASES[cases[i]];
        if (outlines) {
            trc_floats ends = trc_look_up_eight(table, trc_load_bytes(known->segments) & 7);
            memcpy(segments + segment_count, &ends, sizeof(trc_segment[2]));
            segment_count += known->segment_count;
        }
        for (int corner = 0; filled && corner < 12; corner += TRC_LANES)
            trc_store(
                (int32_t *)(triangles + triangle_count) + corner,
                (trc_ints)trc_look_up_eight(table, trc_load_bytes(known->triangles + corner)));
        triangle_count += filled ? known->triangle_count : 0;
    }
    patch->counts[TRC_SEGMENTS] = segment_count;
    patch->counts[TRC_TRIANGLES] = triangle_count;
}

/* Bit i of `bits` becomes the lowest bit of byte i. */
TRC_INLINE uint64_t spread_bits(uint64_t bits)
{
    return ((bits & 0x7f) * 0x0002040810204081U & 0x0101010101010101U) | (bits & 0x80) << 49;
}

TRC_INLINE void find_cases(const trc_strip *strip, ptrdiff_t w, uint64_t cells, uint8_t cases[64])
{
    const uint64_t *below = trc_plane_at(strip, TRC_INSIDE, strip->row) + w;
    const uint64_t *above = trc_plane_at(strip, TRC_INSIDE, strip->row + 1) + w;
    const uint64_t corners[4] = {*below, trc_from_right(below), trc_from_right(above), *above};
    for (uint64_t rest = cells; rest;) {
        int first = __builtin_ctzll(rest) & 56;
        uint64_t eight = 0;
        for (int corner = 0; corner < 4; corner++)
            eight |= spread_bits(corners[corner] >> first) << corner;
        memcpy(cases + first, &eight, sizeof eight);
        rest &= ~((uint64_t)0xff << first);
    }
    const double *low = trc_samples_at(strip, strip->row) + 64 * w, *high = low + strip->stride;
    uint64_t saddles =
        (corners[0] ^ corners[1]) & (corners[1] ^ corners[2]) & (corners[2] ^ corners[3]);
    FOR_EACH_BIT (i, cells & saddles) {
        bool joins = trc_saddle(low[i], low[i + 1], high[i + 1], high[i]) >= strip->levels[0];
        cases[i] |= joins * JOINED;
    }
}

static bool make_room_for_row(const trc_strip *strip, bool filled)
{
    size_t most = strip->stride;
    return trc_make_room(strip->patch, TRC_VERTICES, 5 * most) &&
           trc_make_room(strip->patch, TRC_SEGMENTS, strip->job->outlines ? 2 * most : 0) &&
           trc_make_room(strip->patch, TRC_TRIANGLES, filled ? 4 * most : 0) &&
           trc_make_room(strip->patch, TRC_TRIANGLE_OWNERS,
                         filled && strip->job->tiles ? 4 * most : 0);
}

/* In the order of the cells, which is what the search for spans counts on. */
TRC_INLINE bool add_cells(const trc_strip *strip, bool filled, bool outlines)
{
    const uint64_t *plain = trc_plane_at(strip, TRC_PLAIN, strip->row);
    const uint64_t *odd = trc_plane_at(strip, TRC_ODD, strip->row);
    for (ptrdiff_t w = 0; w < strip->words; w++) {
        uint64_t cells = plain[w];
        if (!(cells | odd[w]))
            continue;
        uint8_t cases[64];
        find_cases(strip, w, cells, cases);
        FOR_EACH_BIT (i, odd[w]) {
            uint64_t before = ((uint64_t)1 << i) - 1;
            add_plain_cells(strip, w, cells & before, cases, filled, outlines);
            cells &= ~before;
            bool whole = trc_plane_at(strip, TRC_WHOLE, strip->row)[w] >> i & 1;
            if (!trc_add_pieces(strip, (int)(64 * w + i), whole) ||
                !make_room_for_row(strip, filled))
                return false;
        }
        add_plain_cells(strip, w, cells, cases, filled, outlines);
    }
    return true;
}

static trc_run open_run(const trc_strip *strip, int first, int end)
{
    double sample = trc_samples_at(strip, strip->row)[first];
    trc_run run = {first, end, {trc_corner_vertex(strip, first, 0, false)}, 0};
    run.corners[1] = trc_corner_vertex(strip, end, 0, false);
    if (strip->job->tiles)
        run.owner = trc_owner_of(strip->job, strip->levels, strip->level_count, sample);
    return run;
}

static void close_run(const trc_strip *strip, const trc_run *run, int above)
{
    trc_patch *patch = strip->patch;
    int32_t left = trc_corner_vertex(strip, run->first, above, false);
    int32_t right = trc_corner_vertex(strip, run->end, above, false);
    const int32_t corners[] = {run->corners[0], run->corners[1], right,
                               run->corners[0], right,           left};
    memcpy((int32_t(*)[3])trc_items(patch, TRC_TRIANGLES) + patch->counts[TRC_TRIANGLES], corners,
           sizeof corners);
    patch->counts[TRC_TRIANGLES] += 2;
    for (int i = 0; strip->job->tiles && i < 2; i++)
        ((double *)trc_items(patch, TRC_TRIANGLE_OWNERS))[patch->counts[TRC_TRIANGLE_OWNERS]++] =
            run->owner;
}

/* Greedy meshing: a run of whole cells is as long as it can be, and its rectangle grows for as long
 * as the next row has the same run. */
static void merge_whole_cells(trc_strip *strip)
{
    const uint64_t *whole = trc_plane_at(strip, TRC_WHOLE, strip->row);
    const trc_run *old = strip->runs[strip->row & 1], *old_end = old + strip->run_count;
    trc_run *runs = strip->runs[~strip->row & 1];
    int count = 0, first = -1;
    for (int w = 0; w < strip->words; w++)
        FOR_EACH_BIT (i, whole[w] ^ trc_from_left(whole + w)) {
            int x = 64 * w + (int)i;
            if (first < 0) {
                first = x;
                continue;
            }
            for (; old < old_end && old->first <= first && (old->first < first || old->end != x);
                 old++)
                close_run(strip, old, 0);
            runs[count++] =
                old < old_end && old->first == first ? *old++ : open_run(strip, first, x);
            first = -1;
        }
    for (; old < old_end; old++)
        close_run(strip, old, 0);
    strip->run_count = count;
    for (int i = 0; strip->row == strip->rows - 1 && i < count; i++)
        close_run(strip, &runs[i], 1);
}

static void add_whole_cells(const trc_strip *strip)
{
    for (int w = 0; w < strip->words; w++)
        FOR_EACH_BIT (i, trc_plane_at(strip, TRC_WHOLE, strip->row)[w]) {
            trc_run run = open_run(strip, 64 * w + (int)i, 64 * w + (int)i + 1);
            close_run(strip, &run, 1);
        }
}

TRC_INLINE bool march_rows(trc_strip *strip, bool filled, bool outlines)
{
    trc_patch *patch = strip->patch;
    for (strip->row = 0; strip->row < strip->rows; strip->row++) {
        if (!make_room_for_row(strip, filled))
            return false;
        if (strip->row == 0)
            begin_samples(strip, 0, 0, filled);
        patch->top_start = patch->counts[TRC_VERTICES];
        begin_uprights(strip);
        begin_samples(strip, strip->row + 1, 1, filled);
        if (!add_cells(strip, filled, outlines) || !make_room_for_row(strip, filled))
            return false;
        if (filled && strip->job->request.merge_cells)
            merge_whole_cells(strip);
        else if (filled)
            add_whole_cells(strip);
        if (strip->row == 0)
            patch->bottom_end = patch->counts[TRC_VERTICES];
        trc_numbers *spent = strip->numbers[0];
        strip->numbers[0] = strip->numbers[1];
        strip->numbers[1] = spent;
        strip->fresh[0] = strip->fresh[1];
    }
    return true;
}

static bool march_patch(trc_strip *strip)
{
    const trc_contourer *job = strip->job;
    TRC_KERNEL(trc_classify_strip)(strip);
    for (int row = 0; row < 2; row++)
        memset(strip->numbers[row], -1, sizeof(trc_numbers) * strip->stride);
    memset(strip->uprights, -1, sizeof(int32_t) * strip->stride);
    strip->run_count = 0;
    bool fits = job->request.mode == TRC_CONTOUR_LINES ? march_rows(strip, false, true)
                : job->outlines                        ? march_rows(strip, true, true)
                                                       : march_rows(strip, true, false);
    trc_patch *patch = strip->patch;
    fits = fits && trc_make_room(patch, TRC_RANKS, patch->counts[TRC_VERTICES]);
    patch->counts[TRC_RANKS] = patch->counts[TRC_VERTICES];
    return fits && (!job->rings || trc_chain_patch(job, patch, strip->levels[0]));
}

static bool open_strip(const trc_contourer *job, int number, trc_strip *strip)
{
    int words = (job->width + 63) / 64, rows = trc_rows_in(job, number);
    size_t stride = 64 * (size_t)words + 8,
           bits = TRC_PLANES * (rows + 3) * (size_t)(words + 1) + 1;
    size_t doubles = (rows + 5) * stride + 2 * (size_t)(rows + 3) + bits;
    size_t bytes = sizeof(double) * doubles +
                   stride * (2 * sizeof(trc_numbers) + sizeof(int32_t) + sizeof(trc_run));
    trc_buffer *memory = &trc_own_worker(job)->strip;
    if (trc_buffer_reserve(memory, 1, bytes, "", NULL) != TRC_OK)
        return false;
    *strip = (trc_strip){.job = job, .rows = rows, .words = words, .stride = (ptrdiff_t)stride};
    strip->samples = memory->data;
    strip->classes = strip->samples + (rows + 3) * stride;
    strip->ranges = (double(*)[2])(strip->classes + 2 * stride);
    strip->bits = (uint64_t *)(strip->ranges + rows + 3);
    strip->runs[0] = (trc_run *)(strip->bits + bits);
    strip->runs[1] = strip->runs[0] + stride / 2;
    strip->numbers[0] = (trc_numbers *)(strip->runs[0] + stride);
    strip->numbers[1] = strip->numbers[0] + stride;
    strip->uprights = (int32_t *)(strip->numbers[1] + stride);
    return true;
}

/* The same strip of one slice after another, since slices across I share their cache lines. */
void TRC_KERNEL(trc_march_strip)(const void *contourer, int item)
{
    const trc_contourer *job = contourer;
    bool sideways = job->steps[2] == 1;
    int number = sideways ? item / job->slice_count : item % job->strip_count;
    int first =
        (sideways ? item % job->slice_count : item / job->strip_count) * job->layers_per_slice;
    trc_worker *worker = trc_own_worker(job);
    trc_strip strip;
    bool fits = !*job->short_of_memory && open_strip(job, number, &strip);
    if (fits && *job->cell_total <= TRC_MAX_CONTOUR_CELLS)
        TRC_KERNEL(trc_load_strip)(&strip, trc_slice_of(job, first), trc_first_row(job, number));
    for (int i = 0; fits && i < job->layers_per_slice && *job->cell_total <= TRC_MAX_CONTOUR_CELLS;
         i++) {
        trc_patch *patch = strip.patch = trc_patches_of(job, first + i) + number;
        *patch = (trc_patch){.worker = worker};
        for (int list = 0; list < TRC_LISTS; list++)
            patch->starts[list] = worker->lists[list].count;
        strip.levels = job->levels + i;
        strip.level_count = job->tiles ? job->level_count : 1;
        fits = march_patch(&strip);
        for (int list = 0; list < TRC_LISTS; list++)
            worker->lists[list].count += patch->counts[list];
        *job->cell_total += (size_t)patch->counts[TRC_SEGMENTS] + patch->counts[TRC_TRIANGLES];
    }
    if (!fits)
        *job->short_of_memory = true;
}
