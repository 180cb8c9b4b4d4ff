#include "chainmail/elastic/cholesky/cholesky.h"

#include "base/parallel.h"

#include <stdlib.h>
#include <string.h>

enum { LEAF_VARIABLES = 24, MOST_DEPTH = 64 };

typedef struct dissection {
    trc_cholesky *factor;
    const int (*points)[3];
    int (*furthest)[3];   /* the greatest coordinates among each variable's neighbours */
    int32_t *order;       /* the variables, in the order of elimination */
    int32_t *position_of; /* the inverse of `order` */
    int32_t *spare;       /* scratch memory for each variable */
    int32_t *marks;       /* the last front that listed each variable, plus one */
    int32_t (*counts)[2];
} dissection;

typedef struct grid_plane {
    int axis, at;
    double cost;
} grid_plane;

/* Improves `best` with the planes across one axis. A plane's separator is the variables at or below
 * it that have a neighbour above. The cost favours a small separator between equal halves. */
static void try_planes(const dissection *d, const int32_t *variables, int count, int axis,
                       grid_plane *best)
{
    int low = d->points[variables[0]][axis], high = low;
    for (int i = 0; i < count; i++) {
        int at = d->points[variables[i]][axis];
        low = at < low ? at : low, high = at > high ? at : high;
    }
    memset(d->counts + low, 0, (high - low + 1) * sizeof *d->counts);
    for (int i = 0; i < count; i++) {
        int furthest = d->furthest[variables[i]][axis];
        d->counts[d->points[variables[i]][axis]][0]++;
        d->counts[furthest < high ? furthest : high][1]++;
    }
    double not_above = 0, below = 0;
    for (int at = low; at < high; at++) {
        not_above += d->counts[at][0];
        below += d->counts[at][1];
        double cost = (not_above - below + 1) / (below * (count - not_above));
        if (cost < best->cost)
            *best = (grid_plane){axis, at, cost};
    }
}

/* Orders a range of `order` as two halves and their separator, and adds their fronts. Returns the
 * last of those. */
// NOLINTNEXTLINE(misc-no-recursion): MOST_DEPTH bounds it
static int dissect(dissection *d, int first, int count, int depth)
{
    int32_t *variables = d->order + first;
    grid_plane plane = {.cost = INFINITY};
    for (int axis = 0; count > LEAF_VARIABLES && depth < MOST_DEPTH && axis < 3; axis++)
        try_planes(d, variables, count, axis, &plane);
    trc_front front = {.pivots = count, .children = {-1, -1}};
    if (plane.cost < INFINITY) {
        int ends[3], filled = 0;
        memcpy(d->spare, variables, count * sizeof *variables);
        for (int part = 0; part < 3; ends[part++] = filled)
            for (int i = 0; i < count; i++) {
                bool is_above = d->points[d->spare[i]][plane.axis] > plane.at;
                bool is_below = d->furthest[d->spare[i]][plane.axis] <= plane.at;
                if (part == (is_below ? 0 : is_above ? 1 : 2))
                    variables[filled++] = d->spare[i];
            }
        front.children[0] = dissect(d, first, ends[0], depth + 1);
        front.children[1] = dissect(d, first + ends[0], ends[1] - ends[0], depth + 1);
        front.pivots = count - ends[1];
    }
    front.variables = variables + count - front.pivots;
    d->factor->fronts[d->factor->front_count] = front;
    return d->factor->front_count++;
}

static void find_furthest(const dissection *d, const trc_clique *clique)
{
    int most[3] = {0};
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < clique->count; i++)
            for (int axis = 0; clique->variables[i] < d->factor->count && axis < 3; axis++) {
                int *target = pass ? &d->furthest[clique->variables[i]][axis] : &most[axis];
                int value = pass ? most[axis] : d->points[clique->variables[i]][axis];
                *target = value > *target ? value : *target;
            }
}

/* Gives each clique to the front that eliminates its first variable. */
static void deal_cliques(const dissection *d, trc_clique *cliques, int clique_count)
{
    const trc_cholesky *factor = d->factor;
    for (int number = 0, position = 0; number < factor->front_count; number++)
        for (int i = 0; i < factor->fronts[number].pivots; i++)
            d->spare[position++] = number;
    for (trc_clique *clique = cliques; clique < cliques + clique_count; clique++) {
        int32_t first = INT32_MAX;
        for (int i = 0; i < clique->count; i++)
            first = d->position_of[clique->variables[i]] < first
                        ? d->position_of[clique->variables[i]]
                        : first;
        trc_front *front = &factor->fronts[d->spare[first]];
        clique->next = front->cliques;
        front->cliques = clique;
    }
}

static int compare_positions(const void *a, const void *b)
{
    return *(const int32_t *)a - *(const int32_t *)b;
}

static void list_rows(const dissection *d, int number, const int32_t *variables, int count)
{
    for (int i = 0; i < count; i++)
        if (d->marks[variables[i]] != number + 1) {
            d->marks[variables[i]] = number + 1;
            d->spare[d->factor->fronts[number].rows++] = d->position_of[variables[i]];
        }
}

/* Finds a front's rows: its pivots, its cliques' variables, and what its children leave. */
static bool find_rows(const dissection *d, int number, trc_arena *arena)
{
    trc_front *front = &d->factor->fronts[number];
    list_rows(d, number, front->variables, front->pivots);
    for (const trc_clique *clique = front->cliques; clique; clique = clique->next)
        list_rows(d, number, clique->variables, clique->count);
    for (int i = 0; i < 2 && front->children[i] >= 0; i++) {
        const trc_front *child = &d->factor->fronts[front->children[i]];
        list_rows(d, number, child->variables + child->pivots, child->rows - child->pivots);
    }
    qsort(d->spare + front->pivots, front->rows - front->pivots, sizeof *d->spare,
          compare_positions);
    front->stride = (front->rows + TRC_FRONT_PADDING - 1) / TRC_FRONT_PADDING * TRC_FRONT_PADDING;
    front->variables = trc_arena_take(arena, front->rows, sizeof *front->variables);
    front->columns = trc_arena_take(arena, (size_t)front->pivots * front->stride, sizeof(float));
    front->inverse_pivots = trc_arena_take(arena, front->pivots, sizeof(float));
    for (int row = 0; !arena->failed && row < front->rows; row++)
        front->variables[row] = d->order[d->spare[row]];
    return !arena->failed;
}

static bool plan_fronts(dissection *d, trc_clique *cliques, int clique_count, trc_arena *arena)
{
    trc_cholesky *factor = d->factor;
    for (int i = 0; i < factor->count + factor->kept; i++)
        d->order[i] = i;
    for (int i = 0; i < clique_count; i++)
        find_furthest(d, &cliques[i]);
    int root = dissect(d, 0, factor->count, 0);
    for (int i = 0; i < factor->count + factor->kept; i++)
        d->position_of[d->order[i]] = i;
    deal_cliques(d, cliques, clique_count);
    int widest = 0;
    for (int number = 0; number <= root; number++) {
        if (!find_rows(d, number, arena))
            return false;
        widest = factor->fronts[number].stride > widest ? factor->fronts[number].stride : widest;
    }
    for (int half = 0; half < 2; half++)
        factor->scratch[half] = trc_arena_take(arena, widest, sizeof(float[4]));
    factor->second_values =
        trc_arena_take(arena, (size_t)factor->count + factor->kept, sizeof(trc_float4));
    return !arena->failed;
}

/* Copies the part of the last front that is left for the kept variables. */
static void take_schur_complement(const trc_cholesky *factor)
{
    const trc_front *root = &factor->fronts[factor->front_count - 1];
    for (int column = root->pivots; column < root->rows; column++)
        for (int row = column; row < root->rows; row++) {
            int a = root->variables[row] - factor->count,
                b = root->variables[column] - factor->count;
            factor->schur[a * factor->kept + b] = factor->schur[b * factor->kept + a] =
                root->work[(size_t)column * root->stride + row];
        }
}

/* Fronts are done children first, so the work areas that wait for a parent form a stack. There is
 * one stack for odd depths and one for even ones, so that a parent never lies on top of its
 * children. */
// NOLINTNEXTLINE(misc-no-recursion): MOST_DEPTH bounds it
static void lay_out_work(trc_front *fronts, int number, int parity, size_t tops[2], size_t peaks[2],
                         float *const stacks[2])
{
    trc_front *front = &fronts[number];
    size_t children_start = tops[!parity];
    for (int i = 0; i < 2 && front->children[i] >= 0; i++)
        lay_out_work(fronts, front->children[i], !parity, tops, peaks, stacks);
    front->work = stacks[parity] ? stacks[parity] + tops[parity] : NULL;
    tops[parity] += (size_t)front->stride * front->stride;
    peaks[parity] = tops[parity] > peaks[parity] ? tops[parity] : peaks[parity];
    tops[!parity] = children_start;
}

static bool factorize_fronts(const trc_cholesky *factor, int32_t *row_of, trc_arena *scratch)
{
    size_t peaks[2] = {0};
    float *stacks[2] = {NULL, NULL};
    lay_out_work(factor->fronts, factor->front_count - 1, 0, (size_t[2]){0}, peaks, stacks);
    for (int parity = 0; parity < 2; parity++)
        stacks[parity] = trc_arena_take(scratch, peaks[parity], sizeof(float));
    if (scratch->failed)
        return false;
    lay_out_work(factor->fronts, factor->front_count - 1, 0, (size_t[2]){0}, peaks, stacks);
    void (*factorize)(const void *, int) = TRC_DISPATCH(trc_factorize_front, factor->simd);
    for (int number = 0; number < factor->front_count; number++)
        factorize(&(trc_front_job){factor, row_of}, number);
    take_schur_complement(factor);
    return true;
}

bool trc_cholesky_factorize(trc_cholesky *factor, trc_clique *cliques, int clique_count,
                            const int (*points)[3], trc_arena *arena)
{
    trc_arena scratch = {0};
    size_t all = (size_t)factor->count + factor->kept;
    dissection d = {.factor = factor, .points = points};
    d.furthest = trc_arena_take(&scratch, all, sizeof *d.furthest);
    d.order = trc_arena_take(&scratch, all, sizeof *d.order);
    d.position_of = trc_arena_take(&scratch, all, sizeof *d.position_of);
    d.spare = trc_arena_take(&scratch, all, sizeof *d.spare);
    d.marks = trc_arena_take(&scratch, all, sizeof *d.marks);
    d.counts = trc_arena_take(&scratch, TRC_MOST_COORDINATE + 1, sizeof *d.counts);
    factor->fronts = trc_arena_take(arena, 2 * all + 1, sizeof *factor->fronts);
    factor->schur = trc_arena_take(arena, (size_t)factor->kept * factor->kept, sizeof(float));
    bool has_memory = !scratch.failed && !arena->failed &&
                      plan_fronts(&d, cliques, clique_count, arena) &&
                      factorize_fronts(factor, d.spare, &scratch);
    trc_arena_free(&scratch);
    return has_memory;
}

void trc_cholesky_forward(const trc_cholesky *factor, trc_float4 *values)
{
    void (*substitute)(const void *, int) = TRC_DISPATCH(trc_substitute, factor->simd);
    const trc_substitution job = {factor, values, false};
    const trc_front *root = &factor->fronts[factor->front_count - 1];
    trc_for_each(TRC_ROOT, substitute, &job, (trc_progress){0}, NULL);
    for (int row = 0; row < root->rows; row++)
        values[root->variables[row]] += factor->second_values[root->variables[row]];
    substitute(&job, TRC_ROOT);
}

void trc_cholesky_backward(const trc_cholesky *factor, trc_float4 *values)
{
    void (*substitute)(const void *, int) = TRC_DISPATCH(trc_substitute, factor->simd);
    const trc_substitution job = {factor, values, true};
    substitute(&job, TRC_ROOT);
    trc_for_each(TRC_ROOT, substitute, &job, (trc_progress){0}, NULL);
}
