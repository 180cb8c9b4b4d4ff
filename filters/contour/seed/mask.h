/* Flood fills and distance transforms of masks on one slice. A mask has a byte for each sample,
 * which is 0 or 1. */
#ifndef TRC_CONTOUR_SEED_MASK_H
#define TRC_CONTOUR_SEED_MASK_H

#include "base/box.h"

#include <stdint.h>

typedef struct trc_slice_grid {
    int size[2];
    double spacing[2];
    size_t count;
    uint32_t *queue; /* scratch memory for flood fills, with room for every sample */
} trc_slice_grid;

/* Returns the index of the sample `steps` away, or -1 if that is past the slice's edge. Directions
 * 0 to 3 are -x, +x, -y and +y. */
static inline ptrdiff_t trc_sample_beside(const trc_slice_grid *grid, size_t sample, int direction,
                                          int steps)
{
    int at[2] = {(int)((uint32_t)sample % grid->size[0]), (int)((uint32_t)sample / grid->size[0])};
    int axis = direction / 2;
    at[axis] += direction % 2 ? steps : -steps;
    return at[axis] < 0 || at[axis] >= grid->size[axis] ? -1
                                                        : at[0] + (ptrdiff_t)at[1] * grid->size[0];
}

/* Flood-fills from `start`, and changes the 4-connected samples that equal `from` to `to`. Returns
 * their number, and leaves their indices in the grid's queue. */
size_t trc_slice_flood_fill(const trc_slice_grid *grid, uint8_t *mask, size_t start, uint8_t from,
                            uint8_t to);

/* Clears the parts of `mask` that do not connect to `start`. Returns the number of samples left,
 * and leaves their indices in the grid's queue. */
size_t trc_slice_keep_connected(const trc_slice_grid *grid, uint8_t *mask, size_t start);

/* Fills the holes in `mask` that have at most `most` samples. A gap that reaches the slice's edge
 * is not a hole. */
void trc_slice_fill_holes(const trc_slice_grid *grid, uint8_t *mask, double most);

/* Computes each sample's Euclidean distance to the nearest sample where `mask` equals `value`
 * (Felzenszwalb and Huttenlocher, 2012). If there is none, the distances exceed the slice's size.
 * `scratch` needs three doubles for each sample of a row. */
void trc_slice_distance_transform(const trc_slice_grid *grid, const uint8_t *mask, uint8_t value,
                                  float *distances, double *scratch);

#endif
