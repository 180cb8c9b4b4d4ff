/* Finds the brain: a large, thick mass of watery tissue that is walled in by bone. */
#include "anatomy/components.h"
#include "anatomy/morphology.h"

/* An erosion by this many millimetres parts the brain from the neck and the scalp. */
static const double NECK_RADIUS = 8;
static const double LEAST_CORE_ML = 30;

typedef struct brain_stats {
    int32_t cells, walls, walls_of_bone;
} brain_stats;

/* Looks for bone beyond each end of the run, as far as the erosion may have gone. */
static void add_run(const void *context, const trc_mask_run *run, void *data)
{
    const trc_anatomy *anatomy = context;
    const uint8_t *flags = anatomy->flags.data;
    brain_stats *stats = data;
    const int width = anatomy->grid.size[0], row = run->first - run->first % width;
    const int reach = (int)(3 * NECK_RADIUS / anatomy->grid.length[0]) + 1;
    uint8_t before = 0, after = 0;
    for (int i = 0; i < reach && i < width; i++) {
        before |= run->first - i >= row ? flags[run->first - i] : 0;
        after |= run->end + i < row + width ? flags[run->end + i] : 0;
    }
    stats->cells += run->end - run->first;
    stats->walls++;
    stats->walls_of_bone += (before & after & TRC_CELL_BONE) != 0;
}

static bool is_brain(const void *context, const void *data)
{
    const trc_anatomy *anatomy = context;
    const brain_stats *stats = data;
    return stats->cells * trc_cell_millilitres(&anatomy->grid) >= LEAST_CORE_ML &&
           stats->walls_of_bone > 0.55 * stats->walls;
}

trc_status trc_find_brain(const trc_anatomy *anatomy, trc_buffer *masks, trc_error *error)
{
    const trc_coarse_grid *grid = &anatomy->grid;
    const size_t size = trc_mask_bytes(grid);
    TRC_TRY(trc_buffer_reserve(masks, size, 3, "the scan's tissues", error));
    uint8_t *brain = masks->data, *allowed = brain + size, *scratch = allowed + size;
    const uint8_t *flags = anatomy->flags.data;
    TRC_FOR_CELLS (grid, cell) {
        allowed[cell] = (flags[cell] & (TRC_CELL_FULL | TRC_CELL_BONE)) == TRC_CELL_FULL;
        brain[cell] = allowed[cell] & ((flags[cell] & TRC_CELL_WATERY) != 0);
    }
    trc_erode(grid, brain, NECK_RADIUS, scratch);
    bool found = false;
    trc_component_filter filter = {TRC_CONNECT_3D, sizeof(brain_stats), add_run, is_brain, anatomy};
    TRC_TRY(trc_filter_components(grid, brain, &filter, &found, error));
    if (!found)
        return TRC_OK;
    trc_dilate(grid, brain, 2 * NECK_RADIUS, allowed, scratch);
    /* The outermost brain shares its cells with the skull. */
    trc_dilate(grid, brain, 1.5 * grid->length[0], NULL, scratch);
    return TRC_OK;
}
