/* Tells bone from contrast, which is as dense. Bone is brightest at its cortex, while a filled
 * vessel or bowel is a *pool*: a thick, even region with nothing brighter around it. */
#include "anatomy/components.h"
#include "anatomy/morphology.h"

/* In Hounsfield units. */
enum {
    LOWEST_MARROW = 130,
    LOWEST_POOL = 200,
    HIGHEST_POOL = 650,
    CORTEX_MARGIN = 150, /* by which a cortex is brighter than what it holds */
    LOWEST_CORTEX = 350  /* that a piece of bone reaches somewhere */
};
static const double POOL_RADIUS = 4, POOL_REACH = 12; /* in millimetres */
static const double LEAST_BONE_ML = 0.15, LARGEST_SPOT_ML = 15;

typedef struct pool_search {
    const trc_study *study;
    const uint8_t *core; /* the mask of cells that lie deep in something dense */
} pool_search;

typedef struct pool_tally {
    int64_t core_sum, core_cells;
    int32_t rim[16]; /* the other cells by their peak, in steps of 64 */
} pool_tally;

static void add_pool(const void *context, const trc_run *run, void *data)
{
    const pool_search *search = context;
    pool_tally *tally = data;
    for (int32_t cell = run->first; cell < run->end; cell++) {
        int peak = search->study->peak[cell];
        if (search->core[cell])
            tally->core_sum += peak, tally->core_cells++;
        else
            tally->rim[peak < 0 ? 0 : peak < 1024 ? peak / 64 : 15]++;
    }
}

/* A vessel may lie against a bone, so a little of a pool's rim may be cortex. */
static bool is_pool(__attribute__((unused)) const void *context, const void *data)
{
    const pool_tally *tally = data;
    int64_t level = tally->core_sum / (tally->core_cells + !tally->core_cells), rim = 0, cortex = 0;
    for (int bin = 0; bin < 16; bin++) {
        rim += tally->rim[bin];
        cortex += 64 * bin + 32 > level + CORTEX_MARGIN ? tally->rim[bin] : 0;
    }
    return level <= HIGHEST_POOL && 25 * cortex <= rim;
}

static trc_status find_pools(const trc_study *study, uint8_t *pools, trc_error *error)
{
    const trc_cell_grid *grid = study->grid;
    uint8_t *core = study->masks[1], *allowed = study->masks[2], *spare = study->masks[3];
    const int16_t *mean = study->mean, *peak = study->peak;
    TRC_FOR_CELLS (grid, cell)
        core[cell] = (mean[cell] >= LOWEST_POOL) & (mean[cell] <= HIGHEST_POOL);
    trc_erode(grid, core, POOL_RADIUS, spare);
    TRC_FOR_CELLS (grid, cell) {
        pools[cell] = core[cell];
        allowed[cell] = peak[cell] >= LOWEST_POOL;
    }
    trc_dilate(grid, pools, 2 * POOL_RADIUS, allowed, spare);
    trc_component_filter filter = {TRC_CONNECT_IN_SPACE, sizeof(pool_tally), add_pool, is_pool,
                                   &(pool_search){study, core}};
    bool any = false;
    TRC_TRY(trc_filter_components(grid, pools, &filter, &any, error));
    if (!any)
        return TRC_OK;
    int16_t brightest = 0;
    TRC_FOR_CELLS (grid, cell) {
        int16_t level = (int16_t)((pools[cell] & core[cell]) * mean[cell]);
        brightest = level > brightest ? level : brightest;
    }
    /* A pool goes on into its branches and its blurred edge, but not into a cortex. */
    TRC_FOR_CELLS (grid, cell) {
        allowed[cell] &= peak[cell] <= brightest + CORTEX_MARGIN / 2;
        pools[cell] &= allowed[cell];
    }
    trc_dilate(grid, pools, POOL_REACH, allowed, spare);
    return TRC_OK;
}

typedef struct bone_search {
    const trc_study *study;
    const uint8_t *near_pools; /* a mask */
} bone_search;

typedef struct bone_tally {
    int32_t cells, peak;
    bool touches_pool;
} bone_tally;

static void add_bone(const void *context, const trc_run *run, void *data)
{
    const bone_search *search = context;
    const int16_t *peak = search->study->peak;
    bone_tally *tally = data;
    tally->cells += run->end - run->first;
    for (int32_t cell = run->first; cell < run->end; cell++) {
        tally->peak = peak[cell] > tally->peak ? peak[cell] : tally->peak;
        tally->touches_pool |= search->near_pools[cell];
    }
}

/* What fails this is noise, a small vessel, or a bright spot in a kidney or in the bowel. */
static bool is_bone(const void *context, const void *data)
{
    const bone_tally *tally = data;
    const trc_cell_grid *grid = ((const bone_search *)context)->study->grid;
    double least = tally->touches_pool ? LARGEST_SPOT_ML : LEAST_BONE_ML;
    return tally->peak > HIGHEST_POOL + CORTEX_MARGIN ||
           (tally->peak >= LOWEST_CORTEX && tally->cells * trc_cell_millilitres(grid) >= least);
}

trc_status trc_find_bone(const trc_study *study, trc_error *error)
{
    const trc_cell_grid *grid = study->grid;
    uint8_t *pools = study->masks[0], *bone = study->masks[1], *allowed = study->masks[2],
            *spare = study->masks[3], *flags = study->flags;
    const int16_t *peak = study->peak;
    TRC_TRY(find_pools(study, pools, error));
    TRC_FOR_CELLS (grid, cell) {
        uint8_t open = !pools[cell] & !(flags[cell] & TRC_CELL_TABLE);
        bone[cell] = open & (peak[cell] >= TRC_HU_BONE);
        allowed[cell] = open & (peak[cell] >= LOWEST_MARROW);
    }
    trc_dilate(grid, pools, 0, NULL, spare);
    trc_component_filter bones = {TRC_CONNECT_IN_SPACE, sizeof(bone_tally), add_bone, is_bone,
                                  &(bone_search){study, pools}};
    TRC_TRY(trc_filter_components(grid, bone, &bones, NULL, error));
    /* Thin bone breaks into specks at the threshold, and those lie close to the rest. */
    trc_dilate(grid, bone, 2 * POOL_RADIUS, allowed, spare);
    TRC_FOR_CELLS (grid, cell)
        flags[cell] |= bone[cell] * TRC_CELL_BONE;
    return TRC_OK;
}
