/* Chooses the grid for a stack. */
#include "scan/stack.h"

#include <math.h>
#include <string.h>

/* In voxels. Scanners round positions, to as little as a tenth of a millimetre. */
static const double TOLERANCE = 0.15;
/* Resampling makes at most this many voxels for each pixel. */
enum { MOST_GROWTH = 16 };

static trc_status check(const trc_stack *stack, trc_error *error)
{
    if (stack->width < 1 || stack->height < 1 || stack->count < 1 || stack->components < 1)
        return trc_fail(error, TRC_INVALID, "It has no voxels.");
    if (stack->width > TRC_MAX_VOLUME_SIDE || stack->height > TRC_MAX_VOLUME_SIDE ||
        stack->count > TRC_MAX_VOLUME_SIDE || stack->components > TRC_MAX_VOLUME_SIDE)
        return trc_fail(error, TRC_TOO_LARGE,
                        "It has %d x %d x %d voxels of %d values, and the limit is %d of each.",
                        stack->width, stack->height, stack->count, stack->components,
                        TRC_MAX_VOLUME_SIDE);
    for (const trc_slice *slice = stack->slices; slice < stack->slices + stack->count; slice++)
        if (!(trc_dot(slice->position, slice->position) < 1e30) ||
            !isfinite(slice->slope + slice->intercept) || (unsigned)slice->type > TRC_FLOAT64)
            return trc_fail(error, TRC_INVALID,
                            "A slice's position, type or scale makes no sense. The header is "
                            "damaged.");
    return TRC_OK;
}

static bool fits_short(const trc_slice *slice)
{
    if (slice->type > TRC_UINT16 || slice->slope != rint(slice->slope) ||
        slice->intercept != rint(slice->intercept))
        return false;
    int most_bits = 8 * (int)trc_scalar_size(slice->type);
    double count = ldexp(1, slice->bits > 0 && slice->bits < most_bits ? slice->bits : most_bits);
    double lowest = slice->type % 2 ? 0 : -count / 2;
    double a = lowest * slice->slope + slice->intercept, b = a + (count - 1) * slice->slope;
    return fmin(a, b) >= INT16_MIN && fmax(a, b) <= INT16_MAX;
}

static trc_scalar_type choose_type(const trc_stack *stack, bool resampled)
{
    trc_scalar_type stored = stack->slices[0].type;
    bool as_stored = !(resampled && (stored == TRC_INT64 || stored == TRC_UINT64));
    bool shorts = true, floats = true;
    for (const trc_slice *slice = stack->slices; slice < stack->slices + stack->count; slice++) {
        as_stored &= slice->type == stored && slice->slope == 1 && slice->intercept == 0;
        shorts &= fits_short(slice);
        floats &= slice->type <= TRC_UINT16 || slice->type == TRC_FLOAT32;
    }
    return as_stored ? stored : shorts ? TRC_INT16 : floats ? TRC_FLOAT32 : TRC_FLOAT64;
}

static trc_status choose_axes(const trc_stack *stack, trc_grid *grid, double normal[3],
                              trc_error *error)
{
    double axes[3][3];
    memcpy(axes[0], stack->across, sizeof axes[0]);
    grid->spacing[0] = trc_normalize(axes[0]);
    trc_cross(axes[0], stack->down, axes[2]);
    grid->spacing[1] = trc_normalize(axes[2]);
    trc_cross(axes[2], axes[0], axes[1]);
    for (int axis = 0; axis < 2; axis++)
        if (!(grid->spacing[axis] > 1e-12 && grid->spacing[axis] < 1e12))
            return trc_fail(error, TRC_INVALID,
                            "Its pixels have no size or no orientation. The header is damaged.");
    for (int i = 0; i < 9; i++)
        grid->direction[i / 3][i % 3] = axes[i % 3][i / 3] + 0.0; /* no minus zero */
    memcpy(normal, axes[2], sizeof axes[2]);
    return TRC_OK;
}

/* On a grid with a layer for each slice. Gives the number of layers that it should have. */
static double count_layers(const trc_stack *stack, const trc_grid *grid)
{
    double narrowest = 1, previous = -1;
    bool even = true;
    for (int k = 0; k < stack->count; k++) {
        double layer = trc_grid_index(grid, stack->slices[k].position, 2);
        even &= fabs(layer - k) <= TOLERANCE;
        narrowest = fmin(narrowest, layer - previous);
        previous = layer;
    }
    return even ? stack->count
                : fmax(ceil((stack->count - 1) / fmax(narrowest, 0.125) - 0.01), stack->count) + 1;
}

/* Moves the origin so that the grid takes in every pixel, and gives its size along `axis`. */
static double widen(const trc_stack *stack, trc_grid *grid, int axis)
{
    double skew = axis == 0 ? trc_stack_skew(stack) * (stack->height - 1) : 0, low = 0, high = 0;
    for (int k = 0; k < stack->count; k++) {
        double start = trc_grid_index(grid, stack->slices[k].position, axis);
        low = fmin(low, start + fmin(skew, 0));
        high = fmax(high, start + fmax(skew, 0));
    }
    low = floor(low + TOLERANCE);
    for (int row = 0; row < 3; row++)
        grid->origin[row] += low * grid->spacing[axis] * grid->direction[row][axis];
    return (axis ? stack->height : stack->width) - low + ceil(high - TOLERANCE);
}

trc_status trc_stack_plan(trc_stack *stack, trc_grid *grid, trc_error *error)
{
    double normal[3] = {0};
    TRC_TRY(check(stack, error));
    TRC_TRY(choose_axes(stack, grid, normal, error));
    TRC_TRY(trc_stack_order(stack, normal, error));
    int last = stack->count - 1;
    memcpy(grid->origin, stack->slices[0].position, sizeof grid->origin);
    double depth = trc_dot(normal, stack->slices[last].position) - trc_dot(normal, grid->origin);
    bool thick = stack->thickness > 1e-12 && stack->thickness < 1e12;
    grid->spacing[2] = last ? depth / last : thick ? stack->thickness : 1;

    double size[3] = {0, 0, count_layers(stack, grid)};
    if (last)
        grid->spacing[2] = depth / (size[2] - 1);
    size[0] = widen(stack, grid, 0);
    size[1] = widen(stack, grid, 1);
    double growth = size[0] / stack->width * size[1] / stack->height * size[2] / stack->count;
    if (!(fmax(fmax(size[0], size[1]), size[2]) <= TRC_MAX_VOLUME_SIDE) ||
        (growth > MOST_GROWTH && size[0] * size[1] * size[2] > 1 << 24))
        return trc_fail(
            error, TRC_TOO_LARGE,
            "Its slices are so tilted or uneven that they would take %.0f x %.0f x %.0f "
            "voxels. The limit is %d a side, and %d times its own.",
            size[0], size[1], size[2], TRC_MAX_VOLUME_SIDE, MOST_GROWTH);
    for (int axis = 0; axis < 3; axis++)
        grid->size[axis] = (int)size[axis];
    grid->resampled = grid->size[0] != stack->width || grid->size[1] != stack->height ||
                      grid->size[2] != stack->count;
    grid->type = choose_type(stack, grid->resampled);
    return TRC_OK;
}

int trc_slice_before(const trc_stack *stack, const trc_grid *grid, int k, double *weight)
{
    *weight = 0;
    if (grid->size[2] == stack->count)
        return k;
    int low = 0, high = stack->count - 1;
    while (high - low > 1) {
        int middle = (low + high) / 2;
        *(trc_grid_index(grid, stack->slices[middle].position, 2) <= k ? &low : &high) = middle;
    }
    double before = trc_grid_index(grid, stack->slices[low].position, 2);
    double fraction =
        (k - before) / (trc_grid_index(grid, stack->slices[high].position, 2) - before);
    *weight = fraction < 1e-6 || fraction > 1 - 1e-6 ? 0 : fraction;
    return fraction > 1 - 1e-6 ? high : low;
}

void trc_stack_sources(const trc_stack *stack, const trc_grid *grid, trc_box piece, int range[2])
{
    range[0] = range[1] = 0;
    if (trc_box_is_empty(piece))
        return;
    double weight = 0;
    range[0] = trc_slice_before(stack, grid, piece.low[2], &weight);
    range[1] = trc_slice_before(stack, grid, piece.high[2] - 1, &weight) + 1;
    range[1] += weight > 0;
}

trc_status trc_stack_fill(const trc_stack *stack, const trc_grid *grid, trc_box piece, bool labels,
                          void *voxels, trc_progress progress, trc_error *error)
{
    trc_simd simd = TRC_SIMD_BASELINE;
    TRC_TRY(trc_simd_choose(&simd, error));
    if (!trc_box_covers(trc_box_of_size(grid->size), piece))
        return trc_fail(error, TRC_INVALID, "The piece lies outside the scan.");
    return trc_for_each(trc_box_is_empty(piece) ? 0 : piece.high[2] - piece.low[2],
                        TRC_DISPATCH(trc_fill_layer, simd),
                        &(trc_filling){stack, grid, piece, labels, voxels}, progress, error);
}
