/* Finds what the body encloses, and which of that is lung. */
#include "anatomy/components.h"
#include "anatomy/morphology.h"

/* The lowest mean value that a lung can have, in Hounsfield units. The limit is stricter for a
 * small cavity, since gas in the stomach can be as dense as an inflated lung. It is also stricter
 * for a region that the scan's edge cuts open, since that could be the mattress. */
enum { LOWEST_SMALL_LUNG = -880, LOWEST_OPEN_LUNG = -925, LOWEST_LUNG = -960 };
static const double LEAST_LUNG_ML = 2, INFLATED_LUNG_ML = 200;

typedef struct lung_search {
    const trc_scan_analysis *analysis;
    const uint8_t *deep; /* the mask of dark cells that are clear of all tissue */
    bool open;           /* whether the candidates are open regions, rather than enclosed ones */
} lung_search;

typedef struct lung_stats {
    int64_t sum, deep_cells;
    int32_t walls, walls_of_table; /* the cells just beyond its runs, and how many are table */
} lung_stats;

static void add_cavity(const void *context, const trc_mask_run *run, void *data)
{
    const lung_search *search = context;
    const trc_scan_analysis *analysis = search->analysis;
    lung_stats *stats = data;
    int32_t sum = 0, deep_cells = 0;
    for (int32_t cell = run->first; cell < run->end; cell++) {
        sum += search->deep[cell] * analysis->mean[cell];
        deep_cells += search->deep[cell];
    }
    stats->sum += sum;
    stats->deep_cells += deep_cells;
    const int32_t width = analysis->grid->size[0], ends[2] = {run->first - 1, run->end};
    const bool at_grid_edge[2] = {run->first % width == 0, run->end % width == 0};
    for (int side = 0; side < 2; side++)
        if (!at_grid_edge[side]) {
            stats->walls++;
            stats->walls_of_table += (analysis->flags[ends[side]] & TRC_CELL_TABLE) != 0;
        }
}

/* A lung is large enough, is denser than air, and has hardly any table for its walls. */
static bool is_lung(const void *context, const void *data)
{
    const lung_search *search = context;
    const lung_stats *stats = data;
    double millilitres = (double)stats->deep_cells * trc_cell_millilitres(search->analysis->grid);
    int lowest = millilitres < INFLATED_LUNG_ML ? LOWEST_SMALL_LUNG
                 : search->open                 ? LOWEST_OPEN_LUNG
                                                : LOWEST_LUNG;
    return millilitres >= LEAST_LUNG_ML && stats->sum >= stats->deep_cells * lowest &&
           stats->walls > 10 * stats->walls_of_table;
}

static trc_status keep_lungs(const lung_search *search, uint8_t *mask, trc_error *error)
{
    trc_component_filter lungs = {TRC_CONNECT_3D, sizeof(lung_stats), add_cavity, is_lung, search};
    return trc_filter_components(search->analysis->grid, mask, &lungs, NULL, error);
}

/* Flags the lungs, among the `enclosed` cavities and the open dark regions. It overwrites
 * `enclosed`. */
static trc_status find_lungs(const trc_scan_analysis *analysis, uint8_t *enclosed, trc_error *error)
{
    const trc_coarse_grid *grid = analysis->grid;
    const uint8_t *solid = analysis->solid;
    uint8_t *open = analysis->masks[1], *deep = analysis->masks[2], *scratch = analysis->masks[3];
    uint8_t *flags = analysis->flags;
    TRC_FOR_CELLS (grid, cell) {
        uint8_t dark = (flags[cell] & (TRC_CELL_HALF_FULL | TRC_CELL_TABLE)) == 0;
        deep[cell] = dark;
        open[cell] = dark & ~(solid[cell] | enclosed[cell]);
    }
    trc_erode(grid, deep, grid->length[0], scratch);
    TRC_TRY(keep_lungs(&(lung_search){analysis, deep, false}, enclosed, error));
    TRC_TRY(keep_lungs(&(lung_search){analysis, deep, true}, open, error));
    uint8_t *lungs = enclosed, *allowed = deep;
    TRC_FOR_CELLS (grid, cell) {
        lungs[cell] |= open[cell];
        allowed[cell] = lungs[cell] | solid[cell];
    }
    /* Grows the lungs into the cells that they share with a vessel or the pleura. */
    trc_dilate(grid, lungs, 3 * grid->length[0], allowed, scratch);
    TRC_FOR_CELLS (grid, cell)
        flags[cell] |= lungs[cell] * TRC_CELL_LUNG;
    return TRC_OK;
}

trc_status trc_find_cavities(const trc_scan_analysis *analysis, trc_error *error)
{
    const trc_coarse_grid *grid = analysis->grid;
    const uint8_t *solid = analysis->solid;
    uint8_t *enclosed = analysis->masks[0], *outside = analysis->masks[1], *flags = analysis->flags;
    TRC_FOR_CELLS (grid, cell)
        outside[cell] = enclosed[cell] = (solid[cell] ^ 1) | (flags[cell] & TRC_CELL_TABLE);
    TRC_TRY(trc_keep_enclosed(grid, enclosed, error));
    TRC_FOR_CELLS (grid, cell)
        outside[cell] &= ~enclosed[cell];
    /* The cells of the skin hold some outside air too, so they do not count as enclosed. */
    trc_dilate(grid, outside, 0, NULL, analysis->masks[2]);
    TRC_FOR_CELLS (grid, cell)
        flags[cell] |= !outside[cell] * TRC_CELL_ENCLOSED;
    if (analysis->profile->modality != TRC_MODALITY_CT || analysis->profile->masked)
        return TRC_OK;
    return find_lungs(analysis, enclosed, error);
}
