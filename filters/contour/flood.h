/* Masks on the slice in which a region is sought. A mask has a byte for each sample, 0 or 1. */
#ifndef TRC_CONTOUR_FLOOD_H
#define TRC_CONTOUR_FLOOD_H

#include "base/box.h"

#include <stdint.h>

typedef struct trc_plane_grid {
    int size[2];
    double spacing[2];
    size_t count;
    uint32_t *queue; /* room for all samples */
} trc_plane_grid;

/* The sample `steps` away in one of four directions, or negative past the edge. */
static inline ptrdiff_t trc_sample_beside(const trc_plane_grid *grid, size_t sample, int direction,
                                          int steps)
{
    int at[2] = {(int)((uint32_t)sample % grid->size[0]), (int)((uint32_t)sample / grid->size[0])};
    int axis = direction / 2;
    at[axis] += direction % 2 ? steps : -steps;
    return at[axis] < 0 || at[axis] >= grid->size[axis] ? -1
                                                        : at[0] + (ptrdiff_t)at[1] * grid->size[0];
}

/* Changes the samples that equal `from` and connect to `start` to `to`. Gives how many there are;
 * they are then in the queue. */
size_t trc_flood(const trc_plane_grid *grid, uint8_t *mask, size_t start, uint8_t from, uint8_t to);

/* Keeps of `mask` only what connects to `start`. Gives how many samples that is. */
size_t trc_keep_connected(const trc_plane_grid *grid, uint8_t *mask, size_t start);

/* Sets the holes of `mask` that have at most `most` samples. */
void trc_fill_holes(const trc_plane_grid *grid, uint8_t *mask, double most);

/* Gives each sample its distance to the nearest one where `mask` is `value`, or a huge number. The
 * method is that of Felzenszwalb and Huttenlocher (2012). `spare` takes 3 numbers for each sample
 * of a row. */
void trc_find_distances(const trc_plane_grid *grid, const uint8_t *mask, uint8_t value,
                        float *distances, double *spare);

#endif
