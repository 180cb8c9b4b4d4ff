#include "contour/seed/mask.h"

#include <math.h>

size_t trc_slice_flood_fill(const trc_slice_grid *grid, uint8_t *mask, size_t start, uint8_t from,
                            uint8_t to)
{
    size_t sample_count = 0;
    if (mask[start] == from)
        mask[grid->queue[sample_count++] = (uint32_t)start] = to;
    for (size_t next = 0; next < sample_count; next++)
        for (int direction = 0; direction < 4; direction++) {
            ptrdiff_t other = trc_sample_beside(grid, grid->queue[next], direction, 1);
            if (other >= 0 && mask[other] == from)
                mask[grid->queue[sample_count++] = (uint32_t)other] = to;
        }
    return sample_count;
}

size_t trc_slice_keep_connected(const trc_slice_grid *grid, uint8_t *mask, size_t start)
{
    size_t sample_count = trc_slice_flood_fill(grid, mask, start, 1, 2);
    for (size_t i = 0, count = grid->count; i < count; i++)
        mask[i] /= 2;
    return sample_count;
}

void trc_slice_fill_holes(const trc_slice_grid *grid, uint8_t *mask, double most)
{
    enum { SEEN = 2 };
    for (size_t start = 0; start < grid->count; start++) {
        size_t sample_count = mask[start] ? 0 : trc_slice_flood_fill(grid, mask, start, 0, SEEN);
        bool is_hole = (double)sample_count <= most;
        for (size_t i = 0; is_hole && i < 4 * sample_count; i++)
            is_hole = trc_sample_beside(grid, grid->queue[i / 4], (int)(i % 4), 1) >= 0;
        for (size_t i = 0; is_hole && i < sample_count; i++)
            mask[grid->queue[i]] = 1;
    }
    for (size_t i = 0, count = grid->count; i < count; i++)
        mask[i] &= 1;
}

/* Turns one row's distances along the columns into distances in the plane, by the lower envelope of
 * parabolas. */
static void transform_row(float *row, int width, double spacing, double *scratch)
{
    double *positions = scratch, *heights = scratch + width, *starts = heights + width;
    int top = -1;
    for (int x = 0; x < width; x++) {
        double position = x * spacing, height = (double)row[x] * row[x] + position * position;
        double start = -INFINITY;
        while (top >= 0 &&
               (start = (height - heights[top]) / (2 * (position - positions[top]))) <= starts[top])
            top--;
        top++;
        positions[top] = position, heights[top] = height, starts[top] = top ? start : -INFINITY;
    }
    for (int x = 0, nearest = 0; x < width; x++) {
        double position = x * spacing;
        while (nearest < top && starts[nearest + 1] < position)
            nearest++;
        row[x] = sqrtf(
            (float)fmax(heights[nearest] + position * (position - 2 * positions[nearest]), 0));
    }
}

void trc_slice_distance_transform(const trc_slice_grid *grid, const uint8_t *mask, uint8_t value,
                                  float *distances, double *scratch)
{
    const size_t width = grid->size[0], count = grid->count;
    const float step = (float)grid->spacing[1];
    const float huge = (float)(grid->size[0] * grid->spacing[0] + grid->size[1] * grid->spacing[1]);
    for (size_t i = 0; i < count; i++)
        distances[i] = mask[i] == value ? 0 : i < width ? huge : distances[i - width] + step;
    for (size_t i = count - width; i-- > 0;)
        distances[i] =
            distances[i + width] + step < distances[i] ? distances[i + width] + step : distances[i];
    for (size_t first = 0; first < count; first += width)
        transform_row(distances + first, grid->size[0], grid->spacing[0], scratch);
}
