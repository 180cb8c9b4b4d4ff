/* A slice is only ever shifted or skewed within its plane, never rotated. So all voxels of a row
 * have the same interpolation weights, and the loops along a row vectorise. */
#include "scan/resample/fill.h"

#include "base/volume_line.h"
#include "scan/resample/grid.h"

#include <string.h>

enum { CHUNK = 1024 };

/* One of the two slices that a layer is interpolated from. */
typedef struct source {
    const trc_slice *slice;
    trc_volume scalars; /* its pixels, with the components laid out along the row */
    double weight;
    double start[2]; /* where its first pixel lies in the layer, in voxels */
} source;

static source source_of(const trc_scan_fill_job *job, int index, double weight)
{
    const trc_stack *stack = job->stack;
    const trc_slice *slice = stack->slices + index;
    const int size[3] = {stack->width * stack->components, stack->height, 1};
    source made = {slice, trc_volume_default(slice->pixels, slice->type, size), weight, {0, 0}};
    for (int axis = 0; axis < 2; axis++)
        if (job->grid->size[axis] != (axis ? stack->height : stack->width))
            made.start[axis] = trc_grid_index(job->grid, slice->position, axis);
    return made;
}

/* Reads `count` scalars of a row, and rescales them to real values. */
static void read_values(const source *from, int row, ptrdiff_t first, int count, double *values)
{
    trc_read_scalars(&from->scalars, (size_t)row * from->scalars.size[0] + first, 1, count, values);
    double slope = from->slice->slope, intercept = from->slice->intercept;
    for (int x = 0; x < count; x++)
        values[x] = values[x] * slope + intercept;
}

/* Converts values to `type`, rounding to the nearest for an integer type. */
static void write_values(trc_scalar_type type, const double *values, int count, void *target)
{
/* Values are clamped, because a header may understate how many bits are used. Adding and then
 * subtracting 1.5 * 2^52 rounds a double to a whole number. */
#define WRITE(tag, scalar, least, most)                                                            \
    case tag:                                                                                      \
        for (int x = 0; x < count; x++) {                                                          \
            double value = values[x] > (least) ? values[x] : (least);                              \
            ((scalar *)target)[x] =                                                                \
                (scalar)((value < (most) ? value : (most)) + 0x1.8p52 - 0x1.8p52);                 \
        }                                                                                          \
        break;
    switch (type) {
        WRITE(TRC_INT8, int8_t, INT8_MIN, INT8_MAX)
        WRITE(TRC_UINT8, uint8_t, 0, UINT8_MAX)
        WRITE(TRC_INT16, int16_t, INT16_MIN, INT16_MAX)
        WRITE(TRC_UINT16, uint16_t, 0, UINT16_MAX)
        WRITE(TRC_INT32, int32_t, INT32_MIN, INT32_MAX)
        WRITE(TRC_UINT32, uint32_t, 0, UINT32_MAX)
    case TRC_FLOAT32:
        for (int x = 0; x < count; x++)
            ((float *)target)[x] = (float)values[x];
        break;
    default: /* 64-bit integers are only ever copied */
        memcpy(target, values, count * sizeof *values);
    }
#undef WRITE
}

/* Returns the pixel at or below `coordinate`, and sets `weight` to the weight of the next pixel.
 * For labels it returns the nearest pixel, with a weight of 0. */
static int split_coordinate(double coordinate, bool labels, double *weight)
{
    double whole = floor(coordinate + (labels ? 0.5 : 1e-6));
    *weight = labels || coordinate - whole < 1e-6 ? 0 : coordinate - whole;
    return (int)whole;
}

/* Adds one slice's weighted, bilinear contribution to `count` scalars of the layer's row `j`,
 * starting at scalar `first`. Outside the slice, the value is `background`. */
static void add_source(const trc_scan_fill_job *job, const source *from, int j, ptrdiff_t first,
                       int count, double background, double *sums)
{
    double down = 0, across = 0, values[CHUNK];
    double skew = job->grid->size[0] == job->stack->width ? 0 : trc_stack_skew(job->stack);
    int top = split_coordinate(j - from->start[1], job->labels, &down);
    for (int corner = 0; corner < 4; corner++) {
        int row = top + corner / 2;
        ptrdiff_t column =
            split_coordinate(-from->start[0] - row * skew, job->labels, &across) + corner % 2;
        double weight =
            from->weight * (corner / 2 ? down : 1 - down) * (corner % 2 ? across : 1 - across);
        ptrdiff_t at = first + column * job->stack->components, left = from->scalars.size[0] - at;
        if (weight == 0)
            continue;
        ptrdiff_t low = at < 0 ? -at : 0, high = left < count ? left : count;
        for (int x = 0; x < count; x++)
            values[x] = background;
        if (row >= 0 && row < job->stack->height && low < high)
            read_values(from, row, at + low, (int)(high - low), values + low);
        for (int x = 0; x < count; x++)
            sums[x] += weight * values[x];
    }
}

/* Returns the lowest real value in a slice, or 0 if it has no finite one. */
static double lowest_in(const source *from)
{
    trc_value_range range = trc_volume_range(&from->scalars);
    double stored = from->slice->slope < 0 ? range.highest : range.lowest;
    return isfinite(stored) ? stored * from->slice->slope + from->slice->intercept : 0;
}

void TRC_KERNEL(trc_scan_fill_layer)(const void *context, int layer)
{
    const trc_scan_fill_job *job = context;
    const trc_grid *grid = job->grid;
    trc_box piece = job->piece;
    double weight = 0;
    int before = trc_slice_before(job->stack, grid, piece.low[2] + layer, &weight);
    weight = job->labels ? round(weight) : weight;
    const source from[2] = {source_of(job, before, 1 - weight),
                            source_of(job, before + (weight > 0), weight)};
    double background = grid->resampled ? fmin(lowest_in(from), lowest_in(from + 1)) : 0;
    bool copy = !grid->resampled && from->slice->type == grid->type && from->slice->slope == 1 &&
                from->slice->intercept == 0;
    size_t size = trc_scalar_size(grid->type), components = job->stack->components;
    ptrdiff_t first = piece.low[0] * components, end = piece.high[0] * components;
    char *target =
        job->voxels + (size_t)layer * (piece.high[1] - piece.low[1]) * (end - first) * size;
    for (int j = piece.low[1]; j < piece.high[1]; j++)
        for (ptrdiff_t at = first; at < end; at += CHUNK) {
            int count = end - at < CHUNK ? (int)(end - at) : CHUNK;
            double values[CHUNK];
            if (grid->resampled) {
                memset(values, 0, count * sizeof *values);
                add_source(job, from, j, at, count, background, values);
                add_source(job, from + 1, j, at, count, background, values);
            } else if (!copy) {
                read_values(from, j, at, count, values);
            }
            if (copy)
                memcpy(target,
                       (const char *)from->slice->pixels +
                           ((size_t)j * from->scalars.size[0] + at) * size,
                       count * size);
            else
                write_values(grid->type, values, count, target);
            target += count * size;
        }
}
