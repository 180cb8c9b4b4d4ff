#include "anatomy/morphology.h"

#include <math.h>
#include <string.h>

typedef struct step {
    const trc_cell_grid *grid;
    const uint8_t *source, *within;
    uint8_t *target;
    bool along[3];
    bool erodes;
} step;

/* Does `count` cells from `first` on, `stride` apart. Their six neighbours lie `offsets` away. */
static inline void step_cells(const step *s, ptrdiff_t first, ptrdiff_t count, ptrdiff_t stride,
                              const ptrdiff_t offsets[6])
{
    const uint8_t *own = s->source + first, *within = s->within ? s->within + first : NULL;
    const uint8_t *left = own + offsets[0], *right = own + offsets[1], *front = own + offsets[2],
                  *back = own + offsets[3], *below = own + offsets[4], *above = own + offsets[5];
    uint8_t *restrict target = s->target + first;
    if (s->erodes)
        for (ptrdiff_t i = 0; i < count * stride; i += stride)
            target[i] = own[i] & left[i] & right[i] & front[i] & back[i] & below[i] & above[i];
    else
        for (ptrdiff_t i = 0; i < count * stride; i += stride)
            target[i] = own[i] | left[i] | right[i] | front[i] | back[i] | below[i] | above[i];
    for (ptrdiff_t i = 0; within && i < count * stride; i += stride)
        target[i] &= within[i];
}

/* Does rows `y` up to `end` of layer `z`, which all have the same neighbours. */
static void step_rows(const step *s, int y, int end, int z)
{
    const int *size = s->grid->size, width = size[0];
    const ptrdiff_t *steps = s->grid->steps, first = y * steps[1] + z * steps[2];
    const ptrdiff_t across = s->along[0] && width > 1;
    ptrdiff_t offsets[6] = {-across,
                            across,
                            -steps[1] * (s->along[1] && y > 0),
                            steps[1] * (s->along[1] && end < size[1]),
                            -steps[2] * (s->along[2] && z > 0),
                            steps[2] * (s->along[2] && z + 1 < size[2])};
    /* The rows go as one long loop, and then their ends are put right. */
    step_cells(s, first + 1, (ptrdiff_t)(end - y) * width - 2, 1, offsets);
    offsets[0] = 0;
    step_cells(s, first, end - y, width, offsets);
    offsets[0] = -across, offsets[1] = 0;
    step_cells(s, first + width - 1, end - y, width, offsets);
}

static void step_layer(const void *job, int z)
{
    int height = ((const step *)job)->grid->size[1];
    step_rows(job, 0, 1, z);
    if (height > 2)
        step_rows(job, 1, height - 1, z);
    if (height > 1)
        step_rows(job, height - 1, height, z);
}

static void take_steps(step s, uint8_t *mask, double radius, double fewest, uint8_t *spare)
{
    enum { MOST_STEPS = 32 };
    s.source = mask;
    for (int taken = 0; taken < MOST_STEPS; taken++) {
        for (int axis = 0; axis < 3; axis++)
            s.along[axis] = taken < fmax(round(radius / s.grid->length[axis]), fewest);
        if (!s.along[0] && !s.along[1] && !s.along[2])
            break;
        s.target = s.source == mask ? spare : mask;
        trc_for_each(s.grid->size[2], step_layer, &s, (trc_progress){0}, NULL);
        s.source = s.target;
    }
    if (s.source != mask)
        memcpy(mask, spare, s.grid->count);
}

void trc_erode(const trc_cell_grid *grid, uint8_t *mask, double radius, uint8_t *spare)
{
    take_steps((step){.grid = grid, .erodes = true}, mask, radius, 0, spare);
}

void trc_dilate(const trc_cell_grid *grid, uint8_t *mask, double radius, const uint8_t *within,
                uint8_t *spare)
{
    take_steps((step){.grid = grid, .within = within}, mask, radius, 1, spare);
}
