/* Dilates a mask after packing it: each byte holds the cells of eight consecutive slices, which
 * make a *layer*. Erosion is the dilation of the mask's complement. */
#include "anatomy/morphology.h"

#include <math.h>

enum { SLICES_PER_LAYER = 8, MAX_PASSES = 32 };

typedef struct dilation {
    const trc_coarse_grid *grid;
    int layers;
    uint8_t *mask;
    uint8_t flip;                       /* 1 to work on the complement */
    const uint8_t *within;              /* may be NULL */
    uint8_t *source, *target, *allowed; /* packed */
    bool along[3];                      /* the axes along which the current pass grows */
} dilation;

static int count_slices(const trc_coarse_grid *grid, int layer)
{
    int left = grid->size[2] - layer * SLICES_PER_LAYER;
    return left < SLICES_PER_LAYER ? left : SLICES_PER_LAYER;
}

static void pack(const trc_coarse_grid *grid, int layer, const uint8_t *mask, uint8_t flip,
                 uint8_t *packed)
{
    const ptrdiff_t area = grid->strides[2];
    uint8_t *restrict bits = packed + layer * area;
    for (int slice = count_slices(grid, layer) - 1, earlier = 0; slice >= 0;
         slice--, earlier = 0xff) {
        const uint8_t *restrict cells = mask + (layer * SLICES_PER_LAYER + slice) * area;
        for (ptrdiff_t i = 0; i < area; i++)
            bits[i] = (uint8_t)((bits[i] & earlier) * 2 | (cells[i] ^ flip));
    }
}

static void pack_layer(const void *job, int layer)
{
    const dilation *d = job;
    pack(d->grid, layer, d->mask, d->flip, d->source);
    if (d->within)
        pack(d->grid, layer, d->within, 0, d->allowed);
}

static void unpack_layer(const void *job, int layer)
{
    const dilation *d = job;
    const ptrdiff_t area = d->grid->strides[2];
    const uint8_t *restrict bits = d->source + layer * area, flip = d->flip;
    for (int slice = 0; slice < count_slices(d->grid, layer); slice++) {
        uint8_t *restrict cells = d->mask + (layer * SLICES_PER_LAYER + slice) * area;
        const uint8_t bit = 1 << slice;
        for (ptrdiff_t i = 0; i < area; i++)
            cells[i] = ((bits[i] & bit) != 0) ^ flip;
    }
}

static void unite(uint8_t *restrict target, const uint8_t *restrict source, ptrdiff_t count)
{
    for (ptrdiff_t i = 0; i < count; i++)
        target[i] |= source[i];
}

/* Grows one layer by a cell along each chosen axis. */
static void dilate_layer(const void *job, int layer)
{
    const dilation *d = job;
    const ptrdiff_t width = d->grid->size[0], area = d->grid->strides[2];
    const uint8_t *restrict own = d->source + layer * area;
    uint8_t *restrict grown = d->target + layer * area;
    const bool has_below = layer > 0, has_above = layer + 1 < d->layers;
    const uint8_t *restrict below = own - has_below * area, *restrict above =
                                                                own + has_above * area;
    const uint8_t last_below = has_below * 0x80, first_above = has_above,
                  along_z = d->along[2] * 0xff;
    for (ptrdiff_t i = 0; i < area; i++) {
        uint8_t up = (uint8_t)(own[i] << 1) | (below[i] & last_below ? 1 : 0);
        uint8_t down = own[i] >> 1 | (above[i] & first_above ? 0x80 : 0);
        grown[i] = own[i] | ((up | down) & along_z);
    }
    for (ptrdiff_t row = 0; d->along[0] && row < area; row += width) {
        unite(grown + row, own + row + 1, width - 1);
        unite(grown + row + 1, own + row, width - 1);
    }
    if (d->along[1]) {
        unite(grown, own + width, area - width);
        unite(grown + width, own, area - width);
    }
    const uint8_t *restrict allowed = d->allowed + layer * area;
    for (ptrdiff_t i = 0, count = d->within ? area : 0; i < count; i++)
        grown[i] &= allowed[i];
}

/* Runs enough passes to reach `radius`, and at least `fewest` along each axis. */
static void run_passes(dilation d, double radius, double fewest, uint8_t *scratch)
{
    d.layers = (d.grid->size[2] - 1) / SLICES_PER_LAYER + 1;
    const ptrdiff_t packed_bytes = d.layers * d.grid->strides[2];
    d.source = scratch, d.target = scratch + packed_bytes, d.allowed = scratch + 2 * packed_bytes;
    trc_for_each(d.layers, pack_layer, &d, (trc_progress){0}, NULL);
    for (int taken = 0; taken < MAX_PASSES; taken++) {
        for (int axis = 0; axis < 3; axis++)
            d.along[axis] = taken < fmax(round(radius / d.grid->length[axis]), fewest);
        if (!d.along[0] && !d.along[1] && !d.along[2])
            break;
        trc_for_each(d.layers, dilate_layer, &d, (trc_progress){0}, NULL);
        uint8_t *grown = d.target;
        d.target = d.source, d.source = grown;
    }
    trc_for_each(d.layers, unpack_layer, &d, (trc_progress){0}, NULL);
}

void trc_erode(const trc_coarse_grid *grid, uint8_t *mask, double radius, uint8_t *scratch)
{
    run_passes((dilation){.grid = grid, .mask = mask, .flip = 1}, radius, 0, scratch);
}

void trc_dilate(const trc_coarse_grid *grid, uint8_t *mask, double radius, const uint8_t *within,
                uint8_t *scratch)
{
    run_passes((dilation){.grid = grid, .mask = mask, .within = within}, radius, 1, scratch);
}
