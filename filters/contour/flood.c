#include "contour/flood.h"

#include <math.h>

size_t trc_flood(const trc_plane_grid *grid, uint8_t *mask, size_t start, uint8_t from, uint8_t to)
{
    size_t found = 0;
    if (mask[start] == from)
        mask[grid->queue[found++] = (uint32_t)start] = to;
    for (size_t next = 0; next < found; next++)
        for (int direction = 0; direction < 4; direction++) {
            ptrdiff_t other = trc_sample_beside(grid, grid->queue[next], direction, 1);
            if (other >= 0 && mask[other] == from)
                mask[grid->queue[found++] = (uint32_t)other] = to;
        }
    return found;
}

size_t trc_keep_connected(const trc_plane_grid *grid, uint8_t *mask, size_t start)
{
    size_t found = trc_flood(grid, mask, start, 1, 2);
    for (size_t i = 0, count = grid->count; i < count; i++)
        mask[i] /= 2;
    return found;
}

void trc_fill_holes(const trc_plane_grid *grid, uint8_t *mask, double most)
{
    enum { SEEN = 2 };
    for (size_t start = 0; start < grid->count; start++) {
        size_t found = mask[start] ? 0 : trc_flood(grid, mask, start, 0, SEEN);
        bool is_hole = (double)found <= most;
        for (size_t i = 0; is_hole && i < 4 * found; i++)
            is_hole = trc_sample_beside(grid, grid->queue[i / 4], (int)(i % 4), 1) >= 0;
        for (size_t i = 0; is_hole && i < found; i++)
            mask[grid->queue[i]] = 1;
    }
    for (size_t i = 0, count = grid->count; i < count; i++)
        mask[i] &= 1;
}

/* Turns distances along the columns into those in the plane, by the lower envelope of parabolas. */
static void spread_along_row(float *row, int width, double spacing, double *spare)
{
    double *places = spare, *heights = spare + width, *starts = heights + width;
    int top = -1;
    for (int x = 0; x < width; x++) {
        double place = x * spacing, height = (double)row[x] * row[x] + place * place;
        double start = -INFINITY;
        while (top >= 0 &&
               (start = (height - heights[top]) / (2 * (place - places[top]))) <= starts[top])
            top--;
        top++;
        places[top] = place, heights[top] = height, starts[top] = top ? start : -INFINITY;
    }
    for (int x = 0, nearest = 0; x < width; x++) {
        double place = x * spacing;
        while (nearest < top && starts[nearest + 1] < place)
            nearest++;
        row[x] = sqrtf((float)fmax(heights[nearest] + place * (place - 2 * places[nearest]), 0));
    }
}

void trc_find_distances(const trc_plane_grid *grid, const uint8_t *mask, uint8_t value,
                        float *distances, double *spare)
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
        spread_along_row(distances + first, grid->size[0], grid->spacing[0], spare);
}
