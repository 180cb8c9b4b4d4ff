#include "scan/resample/grid.h"

#include <math.h>
#include <string.h>

/* A slice within this many voxels of the grid is taken to lie on it. Scanners round positions, some
 * to a tenth of a millimetre. */
static const double TOLERANCE = 0.15;
/* Resampling may make at most this many voxels for each pixel, unless the result is small. */
enum { MOST_GROWTH = 16 };

/* Returns whether every value that the slice could store is a 16-bit integer after rescaling. */
static bool fits_int16(const trc_slice *slice)
{
    if (slice->type > TRC_UINT16 || slice->slope != rint(slice->slope) ||
        slice->intercept != rint(slice->intercept))
        return false;
    int most_bits = 8 * (int)trc_scalar_size(slice->type);
    double count = ldexp(1, slice->bits > 0 && slice->bits < most_bits ? slice->bits : most_bits);
    bool is_unsigned = slice->type % 2;
    double lowest = is_unsigned ? 0 : -count / 2;
    double a = lowest * slice->slope + slice->intercept, b = a + (count - 1) * slice->slope;
    return fmin(a, b) >= INT16_MIN && fmax(a, b) <= INT16_MAX;
}

static trc_scalar_type choose_type(const trc_stack *stack, bool resampled)
{
    trc_scalar_type stored = stack->slices[0].type;
    bool as_stored = !(resampled && (stored == TRC_INT64 || stored == TRC_UINT64));
    bool all_fit_int16 = true, all_fit_float32 = true;
    for (const trc_slice *slice = stack->slices; slice < stack->slices + stack->count; slice++) {
        as_stored &= slice->type == stored && slice->slope == 1 && slice->intercept == 0;
        all_fit_int16 &= fits_int16(slice);
        all_fit_float32 &= slice->type <= TRC_UINT16 || slice->type == TRC_FLOAT32;
    }
    return as_stored         ? stored
           : all_fit_int16   ? TRC_INT16
           : all_fit_float32 ? TRC_FLOAT32
                             : TRC_FLOAT64;
}

trc_status trc_scan_choose_axes(const trc_stack *stack, trc_grid *grid, double normal[3],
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
        grid->direction[i / 3][i % 3] = axes[i % 3][i / 3] + 0.0; /* adding zero turns -0 into 0 */
    memcpy(normal, axes[2], sizeof axes[2]);
    return TRC_OK;
}

/* Returns how many layers the grid needs: one for each slice if those are evenly spaced, or else
 * enough for the narrowest gap, down to an eighth of the mean. `grid` must have the mean
 * spacing. */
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

/* Moves the origin along `axis`, 0 or 1, so that the grid covers every pixel of tilted or skewed
 * slices. Returns the grid's size along that axis. */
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

trc_status trc_scan_fit_grid(const trc_stack *stack, const double normal[3], trc_grid *grid,
                             trc_error *error)
{
    int last = stack->count - 1;
    memcpy(grid->origin, stack->slices[0].position, sizeof grid->origin);
    double depth = trc_dot(normal, stack->slices[last].position) - trc_dot(normal, grid->origin);
    bool has_thickness = stack->thickness > 1e-12 && stack->thickness < 1e12;
    grid->spacing[2] = last ? depth / last : has_thickness ? stack->thickness : 1;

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
