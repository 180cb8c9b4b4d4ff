#include "anatomy/morphology.h"

#include <math.h>
#include <string.h>

/* One pass of erosion or dilation, by one cell along each axis for which `along` is set. */
typedef struct pass {
    const trc_coarse_grid *grid;
    const uint8_t *source, *within;
    uint8_t *target;
    bool along[3];
    bool erodes;
} pass;

/* Processes `count` cells, starting at `first` and `stride` apart. `offsets` leads to a cell's six
 * neighbours; an offset of 0 stands for a neighbour that is left out. */
static inline void process_cells(const pass *p, ptrdiff_t first, ptrdiff_t count, ptrdiff_t stride,
                                 const ptrdiff_t offsets[6])
{
    const uint8_t *own = p->source + first, *within = p->within ? p->within + first : NULL;
    const uint8_t *left = own + offsets[0], *right = own + offsets[1], *front = own + offsets[2],
                  *back = own + offsets[3], *below = own + offsets[4], *above = own + offsets[5];
    uint8_t *restrict target = p->target + first;
    if (p->erodes)
        for (ptrdiff_t i = 0; i < count * stride; i += stride)
            target[i] = own[i] & left[i] & right[i] & front[i] & back[i] & below[i] & above[i];
    else
        for (ptrdiff_t i = 0; i < count * stride; i += stride)
            target[i] = own[i] | left[i] | right[i] | front[i] | back[i] | below[i] | above[i];
    for (ptrdiff_t i = 0; within && i < count * stride; i += stride)
        target[i] &= within[i];
}

/* Processes rows `y` up to `end` of slice `z`. They must all have the same neighbour offsets. */
static void process_rows(const pass *p, int y, int end, int z)
{
    const int *size = p->grid->size, width = size[0];
    const ptrdiff_t *strides = p->grid->strides, first = y * strides[1] + z * strides[2];
    const ptrdiff_t across = p->along[0] && width > 1;
    ptrdiff_t offsets[6] = {-across,
                            across,
                            -strides[1] * (p->along[1] && y > 0),
                            strides[1] * (p->along[1] && end < size[1]),
                            -strides[2] * (p->along[2] && z > 0),
                            strides[2] * (p->along[2] && z + 1 < size[2])};
    /* Processes the rows as one long vector loop, and then redoes the first and last cell of
     * each. */
    process_cells(p, first + 1, (ptrdiff_t)(end - y) * width - 2, 1, offsets);
    offsets[0] = 0;
    process_cells(p, first, end - y, width, offsets);
    offsets[0] = -across, offsets[1] = 0;
    process_cells(p, first + width - 1, end - y, width, offsets);
}

static void process_slice(const void *job, int z)
{
    int height = ((const pass *)job)->grid->size[1];
    process_rows(job, 0, 1, z);
    if (height > 2)
        process_rows(job, 1, height - 1, z);
    if (height > 1)
        process_rows(job, height - 1, height, z);
}

/* Runs enough passes to reach `radius`, and at least `fewest` along each axis. */
static void run_passes(pass p, uint8_t *mask, double radius, double fewest, uint8_t *scratch)
{
    enum { MAX_PASSES = 32 };
    p.source = mask;
    for (int taken = 0; taken < MAX_PASSES; taken++) {
        for (int axis = 0; axis < 3; axis++)
            p.along[axis] = taken < fmax(round(radius / p.grid->length[axis]), fewest);
        if (!p.along[0] && !p.along[1] && !p.along[2])
            break;
        p.target = p.source == mask ? scratch : mask;
        trc_for_each(p.grid->size[2], process_slice, &p, (trc_progress){0}, NULL);
        p.source = p.target;
    }
    if (p.source != mask)
        memcpy(mask, scratch, p.grid->count);
}

void trc_erode(const trc_coarse_grid *grid, uint8_t *mask, double radius, uint8_t *scratch)
{
    run_passes((pass){.grid = grid, .erodes = true}, mask, radius, 0, scratch);
}

void trc_dilate(const trc_coarse_grid *grid, uint8_t *mask, double radius, const uint8_t *within,
                uint8_t *scratch)
{
    run_passes((pass){.grid = grid, .within = within}, mask, radius, 1, scratch);
}
