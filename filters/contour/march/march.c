/* Runs marching squares on a strip, one row of cells at a time. A strip is some consecutive rows of
 * a slice.
 *
 * One level crosses a *regular* cell in a standard way, so the case table here gives its outline.
 * An *irregular* cell may have any other outline, and goes to clip.c. A *full* cell lies wholly in
 * one region, and becomes part of a rectangle.
 *
 * Each kind of cell has a bit plane, in which word `w` holds the 64 cells from column 64 * w. */
#include "contour/march/march.h"

#include "base/simd/bits.h"
#include "base/simd/simd.h"
#include "contour/march/strip.h"
#include "contour/march/workers.h"

/* The eight vertices that a cell can have: corners C0 to C3, anticlockwise from the lower left, and
 * a crossing on each side. They are in the order in which add_regular_cells() loads their
 * indices. */
enum { C0, BOTTOM, C1, LEFT, C3, TOP, C2, RIGHT };

typedef struct cell_case {
    uint8_t segment_count, segments[4], triangle_count, triangles[16];
} cell_case;

/* The marching squares cases. Bit i of the index is set if corner i is inside. JOINED is added for
 * a saddle whose two inside corners connect through the middle of the cell. */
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

/* Adds a vertex for each bit i of `edges`, and stores its index in `ids[id_stride * i]`. The vertex
 * is where the level crosses the edge from `samples[i]` to `samples[i + step]`. If `samples` is
 * NULL it lies at the sample itself. `code` is the packed column, row and flags of the vertex for
 * bit 0; see trc_iso_vertex. */
TRC_INLINE void add_vertices(const trc_strip *strip, uint64_t edges, const double *samples,
                             ptrdiff_t step, uint32_t code, int32_t *ids, ptrdiff_t id_stride)
{
    trc_iso_vertex *vertices = trc_strip_items(strip->mesh, TRC_STRIP_VERTICES);
    int32_t count = strip->mesh->counts[TRC_STRIP_VERTICES];
    double level = strip->levels[0];
    FOR_EACH_BIT (i, edges) {
        float t = samples ? trc_iso_crossing(samples[i], samples[i + step], level) : 0;
        vertices[count] = (trc_iso_vertex){code + ((uint32_t)i << TRC_ISO_COLUMN_SHIFT), t};
        ids[id_stride * i] = count++;
    }
    strip->mesh->counts[TRC_STRIP_VERTICES] = count;
}

/* Creates the vertices that regular cells need on one row of samples. Those cells can then use them
 * without checking that they exist. `above` is 0 if the row is below the current cells, and 1 if it
 * is above them. `filled` asks for the corners too, which only triangles use. */
TRC_INLINE void add_row_vertices(trc_strip *strip, int row, int above, bool filled)
{
    strip->first_fresh_id[above] = strip->mesh->counts[TRC_STRIP_VERTICES];
    const uint64_t *before = trc_strip_bits(strip, TRC_BIT_REGULAR_CELL, row - 1);
    const uint64_t *after = trc_strip_bits(strip, TRC_BIT_REGULAR_CELL, row);
    for (ptrdiff_t w = 0; w < strip->words; w++) {
        uint64_t cells = before[w] | after[w];
        uint64_t corners = filled ? cells | trc_left_neighbour_bits(before + w) |
                                        trc_left_neighbour_bits(after + w)
                                  : 0;
        if (!(cells | corners))
            continue;
        uint32_t code = (uint32_t)(64 * w) << TRC_ISO_COLUMN_SHIFT | row << TRC_ISO_ROW_SHIFT;
        trc_iso_vertex_ids *ids = strip->ids[above] + 64 * w;
        add_vertices(strip, cells & trc_strip_bits(strip, TRC_BIT_X_CROSSING, row)[w],
                     trc_strip_samples(strip, row) + 64 * w, 1, code | TRC_ISO_ALONG_X,
                     &ids->x_edge, 2);
        add_vertices(strip, corners & trc_strip_bits(strip, TRC_BIT_INSIDE, row)[w], NULL, 0, code,
                     &ids->corner, 2);
    }
}

/* Creates the vertices that regular cells need on the y edges of the current row of cells. */
TRC_INLINE void add_y_edge_vertices(trc_strip *strip)
{
    int row = strip->row;
    strip->first_fresh_id[2] = strip->mesh->counts[TRC_STRIP_VERTICES];
    const uint64_t *regular = trc_strip_bits(strip, TRC_BIT_REGULAR_CELL, row);
    for (ptrdiff_t w = 0; w < strip->words; w++) {
        uint64_t edges = regular[w] | trc_left_neighbour_bits(regular + w);
        uint32_t code = (uint32_t)(64 * w) << TRC_ISO_COLUMN_SHIFT | row << TRC_ISO_ROW_SHIFT;
        add_vertices(strip, edges & trc_strip_bits(strip, TRC_BIT_Y_CROSSING, row)[w],
                     trc_strip_samples(strip, row) + 64 * w, strip->stride, code | TRC_ISO_ALONG_Y,
                     strip->y_edge_ids + 64 * w, 1);
    }
}

/* Adds the segments and triangles of the regular `cells` in word `w`. To avoid branches, it always
 * writes two segments and four triangles, and then advances by the case's real counts. */
TRC_INLINE void add_regular_cells(const trc_strip *strip, ptrdiff_t w, uint64_t cells,
                                  const uint8_t cases[64], bool filled, bool needs_segments)
{
    trc_strip_mesh *mesh = strip->mesh;
    int32_t segment_count = mesh->counts[TRC_STRIP_SEGMENTS],
            triangle_count = mesh->counts[TRC_STRIP_TRIANGLES];
    trc_iso_segment *segments = trc_strip_items(mesh, TRC_STRIP_SEGMENTS);
    int32_t(*triangles)[3] = trc_strip_items(mesh, TRC_STRIP_TRIANGLES);
    const trc_iso_vertex_ids *below = strip->ids[0] + 64 * w, *above = strip->ids[1] + 64 * w;
    const int32_t *y_edge_ids = strip->y_edge_ids + 64 * w;
    FOR_EACH_BIT (i, cells) {
        /* The vertex indices are handled as the bits of floats, because the SIMD table look-up
         * takes floats. */
        typedef float four __attribute__((vector_size(16)));
        four lower, upper;
        float sides[2];
        memcpy(&lower, below + i, sizeof lower);
        memcpy(&upper, above + i, sizeof upper);
        memcpy(sides, y_edge_ids + i, sizeof sides);
        float ids __attribute__((vector_size(32))) = {lower[0], lower[1], lower[2], sides[0],
                                                      upper[0], upper[1], upper[2], sides[1]};
        const float *table = (const float *)&ids;
        const cell_case *entry = &CASES[cases[i]];
        if (needs_segments) {
            trc_floats ends = trc_look_up_eight(table, trc_load_bytes(entry->segments) & 7);
            memcpy(segments + segment_count, &ends, sizeof(trc_iso_segment[2]));
            segment_count += entry->segment_count;
        }
        for (int corner = 0; filled && corner < 12; corner += TRC_LANES)
            trc_store(
                (int32_t *)(triangles + triangle_count) + corner,
                (trc_ints)trc_look_up_eight(table, trc_load_bytes(entry->triangles + corner)));
        triangle_count += filled ? entry->triangle_count : 0;
    }
    mesh->counts[TRC_STRIP_SEGMENTS] = segment_count;
    mesh->counts[TRC_STRIP_TRIANGLES] = triangle_count;
}

/* Moves each bit i of the low byte of `bits` to the lowest bit of byte i. The multiplication does
 * seven bits; the eighth goes separately, since it would cause a carry. */
TRC_INLINE uint64_t spread_bits(uint64_t bits)
{
    const uint64_t every_seventh_bit = 0x0002040810204081U, every_eighth_bit = 0x0101010101010101U;
    uint64_t low_seven = (bits & 0x7f) * every_seventh_bit & every_eighth_bit;
    uint64_t eighth = (bits & 0x80) << 49;
    return low_seven | eighth;
}

/* Finds the index into CASES for the `cells` of word `w`, eight cells at a time. */
TRC_INLINE void find_cases(const trc_strip *strip, ptrdiff_t w, uint64_t cells, uint8_t cases[64])
{
    const uint64_t *below = trc_strip_bits(strip, TRC_BIT_INSIDE, strip->row) + w;
    const uint64_t *above = trc_strip_bits(strip, TRC_BIT_INSIDE, strip->row + 1) + w;
    const uint64_t corners[4] = {*below, trc_right_neighbour_bits(below),
                                 trc_right_neighbour_bits(above), *above};
    for (uint64_t rest = cells; rest;) {
        int first = __builtin_ctzll(rest) & 56;
        uint64_t eight = 0;
        for (int corner = 0; corner < 4; corner++)
            eight |= spread_bits(corners[corner] >> first) << corner;
        memcpy(cases + first, &eight, sizeof eight);
        rest &= ~((uint64_t)0xff << first);
    }
    const double *low = trc_strip_samples(strip, strip->row) + 64 * w, *high = low + strip->stride;
    uint64_t saddles =
        (corners[0] ^ corners[1]) & (corners[1] ^ corners[2]) & (corners[2] ^ corners[3]);
    FOR_EACH_BIT (i, cells & saddles) {
        bool joins = trc_saddle_value(low[i], low[i + 1], high[i + 1], high[i]) >= strip->levels[0];
        cases[i] |= joins * JOINED;
    }
}

/* Reserves the most that a row of regular and full cells can add to the mesh. */
static bool reserve_row(const trc_strip *strip, bool filled)
{
    size_t most = strip->stride;
    return trc_strip_reserve(strip->mesh, TRC_STRIP_VERTICES, 5 * most) &&
           trc_strip_reserve(strip->mesh, TRC_STRIP_SEGMENTS,
                             strip->job->needs_segments ? 2 * most : 0) &&
           trc_strip_reserve(strip->mesh, TRC_STRIP_TRIANGLES, filled ? 4 * most : 0) &&
           trc_strip_reserve(strip->mesh, TRC_STRIP_TRIANGLE_VALUES,
                             filled && strip->job->multi_valued ? 4 * most : 0);
}

/* Adds the regular and irregular cells of the current row from left to right. find_spans() in
 * chain.c is fast only for segments in that order. Returns false if memory runs out. */
TRC_INLINE bool add_cells(const trc_strip *strip, bool filled, bool needs_segments)
{
    const uint64_t *regular = trc_strip_bits(strip, TRC_BIT_REGULAR_CELL, strip->row);
    const uint64_t *irregular = trc_strip_bits(strip, TRC_BIT_IRREGULAR_CELL, strip->row);
    for (ptrdiff_t w = 0; w < strip->words; w++) {
        uint64_t cells = regular[w];
        if (!(cells | irregular[w]))
            continue;
        uint8_t cases[64];
        find_cases(strip, w, cells, cases);
        FOR_EACH_BIT (i, irregular[w]) {
            uint64_t before = ((uint64_t)1 << i) - 1;
            add_regular_cells(strip, w, cells & before, cases, filled, needs_segments);
            cells &= ~before;
            bool full = trc_strip_bits(strip, TRC_BIT_FULL_CELL, strip->row)[w] >> i & 1;
            if (!trc_clip_irregular_cell(strip, (int)(64 * w + i), full) ||
                !reserve_row(strip, filled))
                return false;
        }
        add_regular_cells(strip, w, cells, cases, filled, needs_segments);
    }
    return true;
}

/* Starts a rectangle on the full cells from `first` up to `end`, and creates its lower corners. */
static trc_strip_rectangle open_rectangle(const trc_strip *strip, int first, int end)
{
    double sample = trc_strip_samples(strip, strip->row)[first];
    trc_strip_rectangle rectangle = {
        first, end, {trc_iso_corner_vertex(strip, first, 0, false)}, 0};
    rectangle.corners[1] = trc_iso_corner_vertex(strip, end, 0, false);
    if (strip->job->multi_valued)
        rectangle.value =
            trc_region_value_of(strip->job, strip->levels, strip->level_count, sample);
    return rectangle;
}

/* Emits a rectangle as two triangles. Its top is the row of samples below (0) or above (1) the
 * current cells. */
static void close_rectangle(const trc_strip *strip, const trc_strip_rectangle *rectangle, int above)
{
    trc_strip_mesh *mesh = strip->mesh;
    int32_t left = trc_iso_corner_vertex(strip, rectangle->first, above, false);
    int32_t right = trc_iso_corner_vertex(strip, rectangle->end, above, false);
    const int32_t corners[] = {
        rectangle->corners[0], rectangle->corners[1], right, rectangle->corners[0], right, left};
    int32_t(*triangles)[3] = trc_strip_items(mesh, TRC_STRIP_TRIANGLES);
    memcpy(triangles + mesh->counts[TRC_STRIP_TRIANGLES], corners, sizeof corners);
    mesh->counts[TRC_STRIP_TRIANGLES] += 2;
    for (int i = 0; strip->job->multi_valued && i < 2; i++) {
        double *values = trc_strip_items(mesh, TRC_STRIP_TRIANGLE_VALUES);
        values[mesh->counts[TRC_STRIP_TRIANGLE_VALUES]++] = rectangle->value;
    }
}

/* Merges the current row's full cells by greedy meshing. Each run of full cells is made as long as
 * possible, and its rectangle grows upwards while the next row has exactly the same run. */
static void merge_full_cells(trc_strip *strip)
{
    const uint64_t *full = trc_strip_bits(strip, TRC_BIT_FULL_CELL, strip->row);
    const trc_strip_rectangle *old = strip->rectangles[strip->row & 1],
                              *old_end = old + strip->rectangle_count;
    trc_strip_rectangle *rectangles = strip->rectangles[~strip->row & 1];
    int count = 0, first = -1;
    for (int w = 0; w < strip->words; w++)
        FOR_EACH_BIT (i, full[w] ^ trc_left_neighbour_bits(full + w)) {
            int x = 64 * w + (int)i;
            if (first < 0) {
                first = x;
                continue;
            }
            /* Closes the old rectangles up to this run, unless one has exactly its columns. */
            for (; old < old_end && old->first <= first && (old->first < first || old->end != x);
                 old++)
                close_rectangle(strip, old, 0);
            rectangles[count++] =
                old < old_end && old->first == first ? *old++ : open_rectangle(strip, first, x);
            first = -1;
        }
    for (; old < old_end; old++)
        close_rectangle(strip, old, 0);
    strip->rectangle_count = count;
    for (int i = 0; strip->row == strip->rows - 1 && i < count; i++)
        close_rectangle(strip, &rectangles[i], 1);
}

/* Emits each full cell of the current row as a rectangle of its own. */
static void add_full_cells(const trc_strip *strip)
{
    for (int w = 0; w < strip->words; w++)
        FOR_EACH_BIT (i, trc_strip_bits(strip, TRC_BIT_FULL_CELL, strip->row)[w]) {
            trc_strip_rectangle rectangle =
                open_rectangle(strip, 64 * w + (int)i, 64 * w + (int)i + 1);
            close_rectangle(strip, &rectangle, 1);
        }
}

/* `filled` asks for triangles and `needs_segments` for segments. Both are constants at each call,
 * so the compiler makes a specialised loop for each combination. */
TRC_INLINE bool march_rows(trc_strip *strip, bool filled, bool needs_segments)
{
    trc_strip_mesh *mesh = strip->mesh;
    for (strip->row = 0; strip->row < strip->rows; strip->row++) {
        if (!reserve_row(strip, filled))
            return false;
        if (strip->row == 0)
            add_row_vertices(strip, 0, 0, filled);
        mesh->top_start = mesh->counts[TRC_STRIP_VERTICES];
        add_y_edge_vertices(strip);
        add_row_vertices(strip, strip->row + 1, 1, filled);
        if (!add_cells(strip, filled, needs_segments) || !reserve_row(strip, filled))
            return false;
        if (filled && strip->job->request.merge_cells)
            merge_full_cells(strip);
        else if (filled)
            add_full_cells(strip);
        if (strip->row == 0)
            mesh->bottom_end = mesh->counts[TRC_STRIP_VERTICES];
        trc_iso_vertex_ids *spent = strip->ids[0];
        strip->ids[0] = strip->ids[1];
        strip->ids[1] = spent;
        strip->first_fresh_id[0] = strip->first_fresh_id[1];
    }
    return true;
}

/* Builds the strip's mesh for one layer, which is one level, or all bands or labels together.
 * Returns false if memory runs out. */
static bool march_layer(trc_strip *strip)
{
    const trc_contourer *job = strip->job;
    TRC_KERNEL(trc_classify_strip)(strip);
    for (int row = 0; row < 2; row++)
        memset(strip->ids[row], -1, sizeof(trc_iso_vertex_ids) * strip->stride);
    memset(strip->y_edge_ids, -1, sizeof(int32_t) * strip->stride);
    strip->rectangle_count = 0;
    bool fits = job->request.mode == TRC_CONTOUR_LINES ? march_rows(strip, false, true)
                : job->needs_segments                  ? march_rows(strip, true, true)
                                                       : march_rows(strip, true, false);
    trc_strip_mesh *mesh = strip->mesh;
    fits = fits && trc_strip_reserve(mesh, TRC_STRIP_POINT_IDS, mesh->counts[TRC_STRIP_VERTICES]);
    mesh->counts[TRC_STRIP_POINT_IDS] = mesh->counts[TRC_STRIP_VERTICES];
    return fits && (!job->needs_loops || trc_chain_segments(job, mesh, strip->levels[0]));
}

/* Lays out the arrays of strip `number` in the calling thread's buffer. Returns false if memory
 * runs out. */
static bool open_strip(const trc_contourer *job, int number, trc_strip *strip)
{
    int words = (job->width + 63) / 64, rows = trc_strip_row_count(job, number);
    size_t stride = 64 * (size_t)words + 8, sample_rows = rows + 3;
    size_t bits = TRC_BIT_PLANE_COUNT * sample_rows * (words + 1) + 1;
    size_t samples = sample_rows * stride, classes = 2 * stride, ranges = 2 * sample_rows;
    size_t bytes_per_column =
        2 * sizeof(trc_iso_vertex_ids) + sizeof(int32_t) + sizeof(trc_strip_rectangle);
    size_t bytes = sizeof(double) * (samples + classes + ranges + bits) + stride * bytes_per_column;
    trc_buffer *memory = &trc_contour_own_worker(job)->strip;
    if (trc_buffer_reserve(memory, 1, bytes, "", NULL) != TRC_OK)
        return false;
    *strip = (trc_strip){.job = job, .rows = rows, .words = words, .stride = (ptrdiff_t)stride};
    strip->samples = memory->data;
    strip->classes = strip->samples + samples;
    strip->ranges = (double(*)[2])(strip->classes + classes);
    strip->bits = (uint64_t *)(strip->ranges + sample_rows);
    strip->rectangles[0] = (trc_strip_rectangle *)(strip->bits + bits);
    strip->rectangles[1] = strip->rectangles[0] + stride / 2;
    strip->ids[0] = (trc_iso_vertex_ids *)(strip->rectangles[0] + stride);
    strip->ids[1] = strip->ids[0] + stride;
    strip->y_edge_ids = (int32_t *)(strip->ids[1] + stride);
    return true;
}

void TRC_KERNEL(trc_march_strip)(const void *contourer, int item)
{
    const trc_contourer *job = contourer;
    /* I is the volume's fastest axis, so neighbouring slices normal to it share their cache lines.
     * For such slices, consecutive items are the same strip of consecutive slices. */
    bool across_i = job->steps[2] == 1;
    int number = across_i ? item / job->slice_count : item % job->strip_count;
    int first =
        (across_i ? item % job->slice_count : item / job->strip_count) * job->layers_per_slice;
    trc_contour_worker *worker = trc_contour_own_worker(job);
    trc_strip strip;
    bool fits = !*job->out_of_memory && open_strip(job, number, &strip);
    int slice = trc_layer_slice(job, first), first_row = trc_strip_first_row(job, number);
    if (fits && *job->cell_total <= TRC_MAX_CONTOUR_CELLS)
        TRC_KERNEL(trc_load_strip)(&strip, slice, first_row);
    for (int i = 0; fits && i < job->layers_per_slice && *job->cell_total <= TRC_MAX_CONTOUR_CELLS;
         i++) {
        trc_strip_mesh *mesh = strip.mesh = trc_layer_meshes(job, first + i) + number;
        *mesh = (trc_strip_mesh){.worker = worker};
        for (int list = 0; list < TRC_STRIP_LIST_COUNT; list++)
            mesh->starts[list] = worker->lists[list].count;
        strip.levels = job->levels + i;
        strip.level_count = job->multi_valued ? job->level_count : 1;
        fits = march_layer(&strip);
        for (int list = 0; list < TRC_STRIP_LIST_COUNT; list++)
            worker->lists[list].count += mesh->counts[list];
        *job->cell_total +=
            (size_t)mesh->counts[TRC_STRIP_SEGMENTS] + mesh->counts[TRC_STRIP_TRIANGLES];
    }
    if (!fits)
        *job->out_of_memory = true;
}
