#include "shearwarp/classify/bricks.h"

#include "base/os/threads.h"
#include "base/parallel.h"

#include <limits.h>
#include <string.h>

void trc_bricks_measure(const trc_bricks *bricks, const trc_voxels *voxels, trc_box grid)
{
    trc_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.low[axis] = (grid.low[axis] - 1) / TRC_MINMAX_BRICK;
        box.high[axis] = grid.high[axis] / TRC_MINMAX_BRICK + 1;
    }
    box = trc_box_intersect(box, trc_box_of_size(bricks->count));
    if (!trc_box_is_empty(box))
        trc_for_each(box.high[2] - box.low[2], TRC_DISPATCH(trc_measure_layer, voxels->simd),
                     &(trc_brick_measurement){bricks, voxels, box}, (trc_progress){0}, NULL);
}

trc_status trc_bricks_create(trc_bricks *bricks, const trc_voxels *voxels, trc_error *error)
{
    const char *purpose = "the map of empty space";
    int *count = bricks->count;
    for (int axis = 0; axis < 3; axis++)
        count[axis] = voxels->size[axis] / TRC_MINMAX_BRICK + 1;
    for (int row_axis = 0; row_axis < 2; row_axis++) {
        trc_occupancy *occupancy = &bricks->occupancy[row_axis];
        occupancy->strides[!row_axis] = count[row_axis] / CHAR_BIT + (ptrdiff_t)sizeof(uint64_t);
        occupancy->strides[2] = occupancy->strides[!row_axis] * count[!row_axis];
        TRC_TRY(
            trc_buffer_reserve(&occupancy->bits, count[2], occupancy->strides[2], purpose, error));
        trc_occupancy *overlaid = &bricks->overlaid[row_axis];
        memcpy(overlaid->strides, occupancy->strides, sizeof overlaid->strides);
        TRC_TRY(
            trc_buffer_reserve(&overlaid->bits, count[2], overlaid->strides[2], purpose, error));
    }
    int rows = count[1] * count[2];
    TRC_TRY(trc_buffer_reserve(&bricks->ranges, rows, count[0] * sizeof(trc_brick_range), purpose,
                               error));
    trc_bricks_measure(bricks, voxels, trc_voxels_grid(voxels));
    return TRC_OK;
}

static void clear_layer(const trc_occupancy bitmaps[2], int z, uint8_t *layers[2])
{
    for (int row_axis = 0; row_axis < 2; row_axis++) {
        layers[row_axis] =
            (uint8_t *)bitmaps[row_axis].bits.data + z * bitmaps[row_axis].strides[2];
        memset(layers[row_axis], 0, bitmaps[row_axis].strides[2]);
    }
}

static inline void set_bits(uint8_t *const layers[2], const ptrdiff_t strides[2], int x, int y)
{
    layers[0][y * strides[0] + x / CHAR_BIT] |= 1U << x % CHAR_BIT;
    layers[1][x * strides[1] + y / CHAR_BIT] |= 1U << y % CHAR_BIT;
}

/* Fills layer `z` of the bitmaps, and widens the box from `first` to `last` around its occupied
 * bricks. */
static void classify_layer(const trc_bricks *bricks, const trc_preintegration *table,
                           const uint8_t *overlay, int z, int first[3], int last[3])
{
    uint8_t *layers[2], *overlaid[2] = {0};
    clear_layer(bricks->occupancy, z, layers);
    if (overlay) {
        clear_layer(bricks->overlaid, z, overlaid);
        overlay += (size_t)z * bricks->count[1] * bricks->count[0];
    }
    const trc_brick_range *brick = (const trc_brick_range *)bricks->ranges.data +
                                   (size_t)z * bricks->count[1] * bricks->count[0];
    /* These are copies, because a write to a bitmap could change anything that a pointer leads to.
     */
    const trc_preintegration own = *table;
    const ptrdiff_t strides[2] = {bricks->occupancy[0].strides[1], bricks->occupancy[1].strides[0]};
    const int width = bricks->count[0];
    int low[3] = {INT_MAX, INT_MAX, z}, high[3] = {-1, -1, z};
    for (int y = 0; y < bricks->count[1]; y++)
        for (int x = 0; x < width; x++, brick++) {
            const int kind = overlay ? overlay[y * width + x] : TRC_OVERLAY_ABSENT;
            if (kind != TRC_OVERLAY_SHOWS &&
                !trc_preintegration_shows(&own, brick->lowest, brick->highest))
                continue;
            set_bits(layers, strides, x, y);
            if (kind != TRC_OVERLAY_ABSENT)
                set_bits(overlaid, strides, x, y);
            low[0] = x < low[0] ? x : low[0], high[0] = x > high[0] ? x : high[0];
            low[1] = y < low[1] ? y : low[1], high[1] = y;
        }
    for (int axis = 0; high[0] >= 0 && axis < 3; axis++) {
        first[axis] = low[axis] < first[axis] ? low[axis] : first[axis];
        last[axis] = high[axis] > last[axis] ? high[axis] : last[axis];
    }
}

trc_box trc_bricks_classify(const trc_bricks *bricks, const trc_preintegration *table,
                            const uint8_t *overlay)
{
    int first[3] = {INT_MAX, INT_MAX, INT_MAX}, last[3] = {-1, -1, -1};
#pragma omp parallel for num_threads(trc_thread_count()) schedule(dynamic) reduction(min           \
                                                                                     : first[:3])  \
    reduction(max                                                                                  \
              : last[:3])
    for (int z = 0; z < bricks->count[2]; z++)
        classify_layer(bricks, table, overlay, z, first, last);
    return (trc_box){{first[0], first[1], first[2]}, {last[0] + 1, last[1] + 1, last[2] + 1}};
}

void trc_bricks_free(trc_bricks *bricks)
{
    trc_buffer_free(&bricks->ranges);
    for (int row_axis = 0; row_axis < 2; row_axis++) {
        trc_buffer_free(&bricks->occupancy[row_axis].bits);
        trc_buffer_free(&bricks->overlaid[row_axis].bits);
    }
}
