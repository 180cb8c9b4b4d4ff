/* The dense arithmetic of the factorisation. A front's work area is square, by columns, and only
 * its lower triangle has meaning. */
#include "base/simd/simd.h"
#include "chainmail/elastic/cholesky/cholesky.h"

/* The diagonal is raised by this fraction, so that tissue which nothing holds has a pivot. */
static const float SHIFT = 2e-6F;

enum { BLOCK = 8 };

static void add_cliques(const trc_front *front, const int32_t *row_of)
{
    for (const trc_clique *clique = front->cliques; clique; clique = clique->next)
        for (int j = 0; j < clique->count; j++) {
            int own = row_of[clique->variables[j]];
            float *column = front->work + (size_t)own * front->stride;
            for (int i = 0; i < clique->count; i++)
                column[row_of[clique->variables[i]]] += clique->matrix[j * clique->count + i];
            column[own] += SHIFT * clique->matrix[j * clique->count + j];
        }
}

static void add_child(const trc_front *front, const trc_front *child, const int32_t *row_of)
{
    for (int j = child->pivots; j < child->rows; j++) {
        float *restrict column = front->work + (size_t)row_of[child->variables[j]] * front->stride;
        const float *source = child->work + (size_t)j * child->stride;
        for (int i = j; i < child->rows; i++)
            column[row_of[child->variables[i]]] += source[i];
    }
}

/* Updates BLOCK columns of the work area, from `first`, for the first `done` pivots. A finished
 * column of the work area is that of L times its pivot. */
TRC_INLINE void update_block(const trc_front *front, int first, int done)
{
    const ptrdiff_t stride = front->stride;
    for (ptrdiff_t row = first & -TRC_LANES; row < front->rows; row += TRC_LANES) {
        trc_floats sums[BLOCK];
#pragma GCC unroll 8
        for (int j = 0; j < BLOCK; j++)
            sums[j] = trc_load(front->work + (first + j) * stride + row);
        for (ptrdiff_t pivot = 0; pivot < done; pivot++) {
            trc_floats column = trc_load(front->columns + pivot * stride + row);
#pragma GCC unroll 8
            for (int j = 0; j < BLOCK; j++)
                sums[j] -= column * front->work[pivot * stride + first + j];
        }
#pragma GCC unroll 8
        for (int j = 0; j < BLOCK; j++)
            trc_store(front->work + (first + j) * stride + row, (trc_ints)sums[j]);
    }
}

/* Eliminates one pivot, and updates the rest of its block. `least` is the smallest pivot that is
 * not just rounding error. */
TRC_INLINE void eliminate(const trc_front *front, int pivot, float least)
{
    const ptrdiff_t stride = front->stride;
    const float *own = front->work + pivot * stride;
    float inverse = front->inverse_pivots[pivot] = 1 / (own[pivot] > least ? own[pivot] : least);
    for (int row = pivot & -TRC_LANES; row < front->rows; row += TRC_LANES) {
        trc_mask is_below = trc_less_ints(trc_broadcast_int(pivot - row), trc_lane_numbers());
        trc_floats column = trc_select_or_zero(is_below, trc_load(own + row) * inverse);
        trc_store(front->columns + pivot * stride + row, (trc_ints)column);
        for (int j = pivot + 1; j % BLOCK; j++) {
            float *target = front->work + j * stride + row;
            trc_store(target, (trc_ints)(trc_load(target) - column * own[j]));
        }
    }
}

void TRC_KERNEL(trc_factorize_front)(const void *job, int number)
{
    const trc_front_job *work = job;
    const trc_front *front = &work->factor->fronts[number];
    memset(front->work, 0, sizeof(float) * front->stride * front->stride);
    for (int row = 0; row < front->rows; row++)
        work->row_of[front->variables[row]] = row;
    add_cliques(front, work->row_of);
    for (int i = 0; i < 2 && front->children[i] >= 0; i++)
        add_child(front, &work->factor->fronts[front->children[i]], work->row_of);
    for (int first = 0; first < front->rows; first += BLOCK) {
        float diagonal[BLOCK];
        for (int j = 0; j < BLOCK; j++)
            diagonal[j] = fabsf(front->work[(size_t)(first + j) * (front->stride + 1)]);
        update_block(front, first, first < front->pivots ? first : front->pivots);
        for (int j = 0; j < BLOCK && first + j < front->pivots; j++)
            eliminate(front, first + j, SHIFT * diagonal[j] + 1e-12F);
    }
}

/* Copies a front's values into one array for each of x, y and z, which are `stride` apart. */
TRC_INLINE void gather(const trc_front *front, const trc_float4 *values, float *arrays)
{
    for (int row = 0; row < front->stride; row += TRC_LANES) {
        trc_ints fields[4];
        trc_mask is_real = trc_less_ints(trc_lane_numbers(), trc_broadcast_int(front->rows - row));
        trc_gather_records(values, sizeof *values,
                           trc_select_ints(is_real, (trc_ints)trc_load(front->variables + row),
                                           trc_broadcast_int(front->variables[0])),
                           fields);
        for (ptrdiff_t axis = 0; axis < 3; axis++)
            trc_store(arrays + axis * front->stride + row, fields[axis]);
    }
}

TRC_INLINE trc_float4 value_at(const trc_front *front, const float *arrays, int row)
{
    return (trc_float4){arrays[row], arrays[front->stride + row], arrays[2 * front->stride + row],
                        0};
}

TRC_INLINE void substitute_forwards(const trc_front *front, trc_float4 *values, float *arrays)
{
    const ptrdiff_t stride = front->stride;
    gather(front, values, arrays);
    /* Each strip of rows stays in registers while all the earlier pivots act on it. */
    for (int row = 0; row < front->rows; row += TRC_LANES) {
        trc_floats sums[3];
        for (int axis = 0; axis < 3; axis++)
            sums[axis] = trc_load(arrays + axis * stride + row);
        int pivot = 0;
        for (; pivot < row && pivot < front->pivots; pivot++) {
            trc_floats column = trc_load(front->columns + pivot * stride + row);
            for (int axis = 0; axis < 3; axis++)
                sums[axis] -= column * arrays[axis * stride + pivot];
        }
        for (; pivot < row + TRC_LANES && pivot < front->pivots; pivot++) {
            trc_floats column = trc_load(front->columns + pivot * stride + row);
            for (int axis = 0; axis < 3; axis++)
                sums[axis] -= column * (trc_floats)trc_permute((trc_ints)sums[axis],
                                                               trc_broadcast_int(pivot - row));
        }
        for (int axis = 0; axis < 3; axis++)
            trc_store(arrays + axis * stride + row, (trc_ints)sums[axis]);
    }
    for (int row = 0; row < front->rows; row++)
        values[front->variables[row]] =
            value_at(front, arrays, row) * (row < front->pivots ? front->inverse_pivots[row] : 1);
}

/* Returns the sums over the lanes of three vectors. */
TRC_INLINE trc_float4 sum_lanes(const trc_floats sums[3])
{
    const trc_ints fields[4] = {(trc_ints)sums[0], (trc_ints)sums[1], (trc_ints)sums[2], {0}};
    trc_ints records[4];
    trc_transpose_records(fields, records);
    trc_floats total = ((trc_floats)records[0] + (trc_floats)records[1]) +
                       ((trc_floats)records[2] + (trc_floats)records[3]);
    for (int distance = TRC_LANES / 2; distance >= 4; distance /= 2)
        total += (trc_floats)trc_permute((trc_ints)total, trc_lane_numbers() ^ distance);
    return (trc_float4){total[0], total[1], total[2], total[3]};
}

TRC_INLINE void substitute_backwards(const trc_front *front, trc_float4 *values, float *arrays)
{
    const ptrdiff_t stride = front->stride;
    gather(front, values, arrays);
    for (int row = (front->pivots - 1) & -TRC_LANES; row >= 0; row -= TRC_LANES) {
        int count = front->pivots - row < TRC_LANES ? front->pivots - row : TRC_LANES;
        trc_float4 solved[TRC_LANES];
        /* The later strips come first, since their sums do not wait for each other. */
        for (int i = 0; i < TRC_LANES; i++) {
            const float *column = front->columns + (row + (i < count ? i : 0)) * stride;
            trc_floats sums[3] = {0};
            for (int later = row + TRC_LANES; i < count && later < front->rows; later += TRC_LANES)
                for (int axis = 0; axis < 3; axis++)
                    sums[axis] +=
                        trc_load(column + later) * trc_load(arrays + axis * stride + later);
            solved[i] = value_at(front, arrays, row + i) - sum_lanes(sums);
        }
        for (int j = TRC_LANES - 1; j > 0; j--)
            for (int i = 0; i < j && i < count; i++)
                solved[i] -= solved[j] * front->columns[(row + i) * stride + row + j];
        for (int i = 0; i < count; i++) {
            values[front->variables[row + i]] = solved[i];
            for (int axis = 0; axis < 3; axis++)
                arrays[axis * stride + row + i] = solved[i][axis];
        }
    }
}

/* Substitutes forwards through the second half of the tree in a private array, so that two threads
 * never write the root's rows. Its changes to those rows are left in that array. */
static void substitute_second_half(const trc_cholesky *factor, const trc_front *first,
                                   const trc_front *root, trc_float4 *values)
{
    trc_float4 *own = factor->second_values;
    for (const trc_front *front = first; front < root; front++)
        for (int row = 0; row < front->pivots; row++)
            own[front->variables[row]] = values[front->variables[row]];
    for (int row = 0; row < root->rows; row++)
        own[root->variables[row]] = (trc_float4){0};
    for (const trc_front *front = first; front < root; front++) {
        substitute_forwards(front, own, factor->scratch[1]);
        for (int row = 0; row < front->pivots; row++)
            values[front->variables[row]] = own[front->variables[row]];
    }
}

void TRC_KERNEL(trc_substitute)(const void *job, int part)
{
    const trc_substitution *work = job;
    const trc_cholesky *factor = work->factor;
    const int root = factor->front_count - 1, middle = factor->fronts[root].children[0] + 1;
    const int bounds[] = {0, middle, root, root + 1}, first = bounds[part], end = bounds[part + 1];
    float *scratch = factor->scratch[part == TRC_SECOND_HALF];
    if (work->backwards)
        for (int i = end - 1; i >= first; i--)
            substitute_backwards(&factor->fronts[i], work->values, scratch);
    else if (part == TRC_SECOND_HALF)
        substitute_second_half(factor, factor->fronts + first, factor->fronts + root, work->values);
    else
        for (int i = first; i < end; i++)
            substitute_forwards(&factor->fronts[i], work->values, scratch);
}
