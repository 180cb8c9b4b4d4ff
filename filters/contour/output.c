/* Numbers the points once across the strips, and writes each patch into the caller's arrays.
 *
 * A vertex on a row that two patches share belongs to the upper one if that has it too. Its rank in
 * the lower one is then the complement of its number there. */
#include "contour/loops.h"

enum { UNRANKED = INT32_MIN };

static bool lies_on(trc_vertex vertex, int row)
{
    return trc_row_of(vertex) == row && !(vertex.place & (TRC_ALONG_Y | TRC_HIDDEN));
}

static size_t edge_of(trc_vertex vertex)
{
    return 2 * (size_t)trc_column_of(vertex) + (vertex.place & TRC_ALONG_X);
}

/* Both patches have the crossings on an edge in the same order. */
static bool find_shared(const trc_contourer *job, const trc_patch *patch, int rows, int32_t *ranks)
{
    const trc_vertex *own = trc_items(patch, TRC_VERTICES),
                     *next = trc_items(patch + 1, TRC_VERTICES);
    int32_t *firsts = trc_spare(job, job->width, sizeof(int32_t[2]));
    if (!firsts)
        return false;
    for (int32_t i = patch->top_start; i < patch->counts[TRC_VERTICES]; i++)
        firsts[edge_of(own[i])] = -1;
    for (int32_t i = patch[1].bottom_end - 1; i >= 0; i--)
        if (lies_on(next[i], 0))
            firsts[edge_of(next[i])] = i;
    for (int32_t i = patch->top_start; i < patch->counts[TRC_VERTICES]; i++)
        if (lies_on(own[i], rows) && firsts[edge_of(own[i])] >= 0)
            ranks[i] = ~firsts[edge_of(own[i])]++;
    return true;
}

void TRC_KERNEL(trc_stitch_patch)(const void *contourer, int item)
{
    const trc_contourer *job = contourer;
    trc_patch *patch = (trc_patch *)job->patches.data + item;
    const trc_vertex *vertices = trc_items(patch, TRC_VERTICES);
    int32_t *ranks = trc_items(patch, TRC_RANKS), count = patch->counts[TRC_VERTICES], rank = 0;
    int strip = item % job->strip_count;
    for (int32_t i = patch->top_start; i < count; i++)
        ranks[i] = 0;
    if (count && strip + 1 < job->strip_count &&
        !find_shared(job, patch, trc_rows_in(job, strip), ranks))
        return;
    if (!patch->hides)
        for (; rank < patch->top_start; rank++)
            ranks[rank] = rank;
    for (int32_t i = rank, top = patch->top_start; i < count; i++)
        if (i < top || ranks[i] == 0)
            ranks[i] = vertices[i].place & TRC_HIDDEN ? UNRANKED : rank++;
    patch->point_count = rank;
}

/* Also fills `numbers` with each vertex's among all points. */
static void write_points(const trc_contourer *job, const trc_patch *patch, int slice, int first_row,
                         int32_t *numbers)
{
    const trc_vertex *vertices = trc_items(patch, TRC_VERTICES);
    const int32_t *ranks = trc_items(patch, TRC_RANKS);
    double origin[3], along[3], up[3];
    for (int axis = 0; axis < 3; axis++) {
        origin[axis] = job->to_world[3][axis] + slice * job->to_world[2][axis];
        along[axis] = job->to_world[0][axis], up[axis] = job->to_world[1][axis];
    }
    double *restrict points = job->output.points[patch->first_point];
    for (int32_t i = 0, count = patch->counts[TRC_VERTICES], first = patch->first_point;
         i < count;) {
        int32_t rank = ranks[i], run = 1;
        if (rank < 0) {
            const int32_t *next = rank == UNRANKED ? NULL : trc_items(patch + 1, TRC_RANKS);
            numbers[i++] = next ? patch[1].first_point + next[~rank] : -1;
            continue;
        }
        /* Ranks rise by at most one a vertex, so the last of a run vouches for the rest. */
        while (i + 2 * run <= count && ranks[i + 2 * run - 1] == rank + 2 * run - 1)
            run *= 2;
#pragma omp simd
        for (ptrdiff_t j = 0; j < run; j++) {
            trc_spot spot = trc_spot_of(vertices[i + j], first_row);
            double *point = points + 3 * (rank + j);
            point[0] = origin[0] + spot.x * along[0] + spot.y * up[0];
            point[1] = origin[1] + spot.x * along[1] + spot.y * up[1];
            point[2] = origin[2] + spot.x * along[2] + spot.y * up[2];
            numbers[i + j] = first + rank + (int32_t)j;
        }
        i += run;
    }
}

static void label_cells(const trc_contours *output, int32_t first, int32_t count, int corners,
                        const double *values, double value, int32_t slice)
{
    for (int32_t cell = first; cell < first + count; cell++)
        output->offsets[cell] = corners * cell;
    for (int32_t cell = first; cell < first + count; cell++)
        output->slices[cell] = slice;
    for (int32_t i = 0; i < count; i++)
        output->values[first + i] = values ? values[i] : value;
}

/* Gives how many there are. */
static int32_t write_cells(const trc_contourer *job, const trc_patch *patch, const int32_t *numbers)
{
    ptrdiff_t flip = job->backwards;
    if (job->request.mode != TRC_CONTOUR_LINES) {
        const int32_t *triangle = trc_items(patch, TRC_TRIANGLES);
        int32_t *corners = job->output.corners + 3 * (size_t)patch->first_cell;
        for (int32_t i = patch->counts[TRC_TRIANGLES]; i > 0; i--, corners += 3, triangle += 3) {
            corners[0] = numbers[triangle[0]];
            corners[1 + flip] = numbers[triangle[1]];
            corners[2 - flip] = numbers[triangle[2]];
        }
        return patch->counts[TRC_TRIANGLES];
    }
    const trc_segment *segments = trc_items(patch, TRC_SEGMENTS);
    int32_t *corners = job->output.corners + 2 * (size_t)patch->first_cell;
    for (int32_t i = 0, count = patch->counts[TRC_SEGMENTS]; i < count; i++) {
        if (segments[i].to & TRC_RIM)
            continue;
        corners[flip] = numbers[segments[i].from & TRC_SLOT];
        corners[1 - flip] = numbers[segments[i].to];
        corners += 2;
    }
    return patch->counts[TRC_SEGMENTS] - patch->rims;
}

/* To run backwards, the whole layer is written from its end. */
static void write_lines(const trc_contourer *job, int number, int strip, const int32_t *numbers,
                        int32_t slice)
{
    trc_loops loops = trc_loops_of(job, number);
    const trc_layer *layer = loops.layer;
    const trc_patch *patch = &loops.patches[strip];
    const trc_fragment *fragments = trc_items(patch, TRC_FRAGMENTS);
    const trc_link *links = loops.links + trc_first_link(&loops, strip);
    ptrdiff_t step = job->backwards ? -1 : 1;
    int32_t first_corner = layer->first_corner + job->backwards * (layer->corner_count - 1);
    for (int32_t i = 0; i < patch->counts[TRC_FRAGMENTS]; i++) {
        if (fragments[i].rim)
            continue;
        const int32_t *path = (const int32_t *)trc_items(patch, TRC_PATHS) + fragments[i].first;
        int32_t *corner = job->output.corners + first_corner + step * links[i].corner;
        for (int32_t j = 0, count = fragments[i].count - !links[i].ends_line; j < count; j++)
            corner[step * j] = numbers[path[j]];
        if (links[i].line < 0)
            continue;
        int32_t line = job->backwards ? layer->line_count - 1 - links[i].line : links[i].line;
        line += layer->first_line;
        job->output.offsets[line + job->backwards] =
            (int32_t)(corner - job->output.corners) + job->backwards;
        job->output.values[line] = fragments[i].owner;
        job->output.slices[line] = slice;
    }
}

void TRC_KERNEL(trc_write_patch)(const void *contourer, int item)
{
    const trc_contourer *job = contourer;
    const trc_patch *patch = (const trc_patch *)job->patches.data + item;
    int layer = item / job->strip_count, strip = item % job->strip_count;
    int slice = trc_slice_of(job, layer);
    if (patch->counts[TRC_VERTICES] == 0)
        return;
    int32_t *numbers = trc_own_worker(job)->spare.data;
    write_points(job, patch, slice, trc_first_row(job, strip), numbers);
    slice += job->request.numbers[job->request.axis];
    bool lines = job->request.mode == TRC_CONTOUR_LINES;
    if (lines && job->request.join_lines)
        write_lines(job, layer, strip, numbers, slice);
    else
        label_cells(&job->output, patch->first_cell, write_cells(job, patch, numbers),
                    lines ? 2 : 3, job->tiles ? trc_items(patch, TRC_TRIANGLE_OWNERS) : NULL,
                    trc_level_of(job, layer), slice);
}
