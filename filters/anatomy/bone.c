/* Tells bone from contrast agent, which can be just as dense. Bone is brightest at its cortex. A
 * vessel or a bowel that is filled with contrast is a *pool*: a thick, even region with nothing
 * brighter around it. */
#include "anatomy/components.h"
#include "anatomy/morphology.h"

/* In Hounsfield units. */
enum {
    LOWEST_MARROW = 130,
    LOWEST_POOL = 200,
    HIGHEST_POOL = 650,
    CORTEX_MARGIN = 150, /* how much brighter a cortex is than the marrow inside it */
    LOWEST_CORTEX = 350  /* every bone reaches this value somewhere */
};
static const double POOL_RADIUS = 4, POOL_REACH = 12; /* in millimetres */
/* The least volume of a bone without a bright cortex. The second applies next to a pool. */
static const double LEAST_BONE_ML = 0.15, LEAST_BONE_AT_POOL_ML = 15;

typedef struct pool_search {
    const trc_scan_analysis *analysis;
    const uint8_t *core; /* the mask of cells that lie deep in something dense */
} pool_search;

typedef struct pool_stats {
    int64_t core_sum, core_cells;
    int32_t rim[16]; /* a histogram of the other cells' peaks, in bins of 64 HU */
} pool_stats;

static void add_pool(const void *context, const trc_mask_run *run, void *data)
{
    const pool_search *search = context;
    pool_stats *stats = data;
    for (int32_t cell = run->first; cell < run->end; cell++) {
        int peak = search->analysis->peak[cell];
        if (search->core[cell])
            stats->core_sum += peak, stats->core_cells++;
        else
            stats->rim[peak < 0 ? 0 : peak < 1024 ? peak / 64 : 15]++;
    }
}

/* A pool's rim is no brighter than its core. A vessel may lie against a bone, though, so 4% of the
 * rim may be cortex. */
static bool is_pool(__attribute__((unused)) const void *context, const void *data)
{
    const pool_stats *stats = data;
    int64_t level = stats->core_sum / (stats->core_cells + !stats->core_cells), rim = 0, cortex = 0;
    for (int bin = 0; bin < 16; bin++) {
        rim += stats->rim[bin];
        cortex += 64 * bin + 32 > level + CORTEX_MARGIN ? stats->rim[bin] : 0;
    }
    return level <= HIGHEST_POOL && 25 * cortex <= rim;
}

static trc_status find_pools(const trc_scan_analysis *analysis, uint8_t *pools, trc_error *error)
{
    const trc_coarse_grid *grid = analysis->grid;
    uint8_t *core = analysis->masks[1], *allowed = analysis->masks[2],
            *scratch = analysis->masks[3];
    const int16_t *mean = analysis->mean, *peak = analysis->peak;
    TRC_FOR_CELLS (grid, cell)
        core[cell] = (mean[cell] >= LOWEST_POOL) & (mean[cell] <= HIGHEST_POOL);
    trc_erode(grid, core, POOL_RADIUS, scratch);
    TRC_FOR_CELLS (grid, cell) {
        pools[cell] = core[cell];
        allowed[cell] = peak[cell] >= LOWEST_POOL;
    }
    trc_dilate(grid, pools, 2 * POOL_RADIUS, allowed, scratch);
    trc_component_filter filter = {TRC_CONNECT_3D, sizeof(pool_stats), add_pool, is_pool,
                                   &(pool_search){analysis, core}};
    bool any = false;
    TRC_TRY(trc_filter_components(grid, pools, &filter, &any, error));
    if (!any)
        return TRC_OK;
    int16_t brightest = 0;
    for (ptrdiff_t cell = 0; cell < grid->count; cell++) {
        int16_t level = (int16_t)((pools[cell] & core[cell]) * mean[cell]);
        brightest = level > brightest ? level : brightest;
    }
    /* Grows the pools into their branches and blurred edges, but not into a cortex. */
    TRC_FOR_CELLS (grid, cell) {
        allowed[cell] &= peak[cell] <= brightest + CORTEX_MARGIN / 2;
        pools[cell] &= allowed[cell];
    }
    trc_dilate(grid, pools, POOL_REACH, allowed, scratch);
    return TRC_OK;
}

typedef struct bone_search {
    const trc_scan_analysis *analysis;
    const uint8_t *near_pools; /* the mask of the pools, dilated by one cell */
} bone_search;

typedef struct bone_stats {
    int32_t cells, peak;
    bool touches_pool;
} bone_stats;

static void add_bone(const void *context, const trc_mask_run *run, void *data)
{
    const bone_search *search = context;
    const int16_t *peak = search->analysis->peak;
    bone_stats *stats = data;
    stats->cells += run->end - run->first;
    for (int32_t cell = run->first; cell < run->end; cell++) {
        stats->peak = peak[cell] > stats->peak ? peak[cell] : stats->peak;
        stats->touches_pool |= search->near_pools[cell];
    }
}

/* A bone has a very bright cortex, or a moderate one and enough volume. Anything else is noise, a
 * small vessel, or a bright spot in a kidney or in the bowel. */
static bool is_bone(const void *context, const void *data)
{
    const bone_stats *stats = data;
    const trc_coarse_grid *grid = ((const bone_search *)context)->analysis->grid;
    double least = stats->touches_pool ? LEAST_BONE_AT_POOL_ML : LEAST_BONE_ML;
    return stats->peak > HIGHEST_POOL + CORTEX_MARGIN ||
           (stats->peak >= LOWEST_CORTEX && stats->cells * trc_cell_millilitres(grid) >= least);
}

trc_status trc_find_bone(const trc_scan_analysis *analysis, trc_error *error)
{
    const trc_coarse_grid *grid = analysis->grid;
    uint8_t *pools = analysis->masks[0], *bone = analysis->masks[1], *allowed = analysis->masks[2],
            *scratch = analysis->masks[3], *flags = analysis->flags;
    const int16_t *peak = analysis->peak;
    TRC_TRY(find_pools(analysis, pools, error));
    TRC_FOR_CELLS (grid, cell) {
        uint8_t open = !pools[cell] & !(flags[cell] & TRC_CELL_TABLE);
        bone[cell] = open & (peak[cell] >= TRC_HU_BONE);
        allowed[cell] = open & (peak[cell] >= LOWEST_MARROW);
    }
    trc_dilate(grid, pools, 0, NULL, scratch);
    trc_component_filter bones = {TRC_CONNECT_3D, sizeof(bone_stats), add_bone, is_bone,
                                  &(bone_search){analysis, pools}};
    TRC_TRY(trc_filter_components(grid, bone, &bones, NULL, error));
    /* The threshold breaks thin bone into specks, which the filter drops. They lie close to the
     * bone that was kept, so a dilation brings them back. */
    trc_dilate(grid, bone, 2 * POOL_RADIUS, allowed, scratch);
    TRC_FOR_CELLS (grid, cell)
        flags[cell] |= bone[cell] * TRC_CELL_BONE;
    return TRC_OK;
}
