/* Finds what the body encloses, and which of that is lung. */
#include "anatomy/components.h"
#include "anatomy/morphology.h"

/* Mean Hounsfield units. Gas in the stomach can be as dense as an inflated lung, but is smaller. A
 * region that the edge of the scan opens could also be the mattress. */
enum { LOWEST_SMALL_LUNG = -880, LOWEST_OPEN_LUNG = -925, LOWEST_LUNG = -960 };
static const double LEAST_LUNG_ML = 2, INFLATED_LUNG_ML = 200;

typedef struct lung_search {
    const trc_study *study;
    const uint8_t *deep; /* the mask of dark cells that are clear of all tissue */
    bool open;
} lung_search;

typedef struct lung_tally {
    int64_t sum, deep_cells;
    int32_t walls, walls_of_table; /* the cells at the ends of its runs */
} lung_tally;

static void add_cavity(const void *context, const trc_run *run, void *data)
{
    const lung_search *search = context;
    const trc_study *study = search->study;
    lung_tally *tally = data;
    int32_t sum = 0, deep_cells = 0;
    for (int32_t cell = run->first; cell < run->end; cell++) {
        sum += search->deep[cell] * study->mean[cell];
        deep_cells += search->deep[cell];
    }
    tally->sum += sum;
    tally->deep_cells += deep_cells;
    const int32_t width = study->grid->size[0], ends[2] = {run->first - 1, run->end};
    for (int side = 0; side < 2; side++)
        if ((ends[side] + !side) % width != 0) {
            tally->walls++;
            tally->walls_of_table += (study->flags[ends[side]] & TRC_CELL_TABLE) != 0;
        }
}

static bool is_lung(const void *context, const void *data)
{
    const lung_search *search = context;
    const lung_tally *tally = data;
    double millilitres = (double)tally->deep_cells * trc_cell_millilitres(search->study->grid);
    int lowest = millilitres < INFLATED_LUNG_ML ? LOWEST_SMALL_LUNG
                 : search->open                 ? LOWEST_OPEN_LUNG
                                                : LOWEST_LUNG;
    return millilitres >= LEAST_LUNG_ML && tally->sum >= tally->deep_cells * lowest &&
           tally->walls > 10 * tally->walls_of_table;
}

static trc_status keep_lungs(const lung_search *search, uint8_t *mask, trc_error *error)
{
    trc_component_filter lungs = {TRC_CONNECT_IN_SPACE, sizeof(lung_tally), add_cavity, is_lung,
                                  search};
    return trc_filter_components(search->study->grid, mask, &lungs, NULL, error);
}

/* `enclosed` is overwritten. */
static trc_status find_lungs(const trc_study *study, uint8_t *enclosed, trc_error *error)
{
    const trc_cell_grid *grid = study->grid;
    const int16_t *mean = study->mean;
    const uint8_t *solid = study->solid;
    uint8_t *open = study->masks[1], *deep = study->masks[2], *spare = study->masks[3];
    uint8_t *flags = study->flags;
    TRC_FOR_CELLS (grid, cell) {
        deep[cell] = (mean[cell] < TRC_HU_TISSUE) & !(flags[cell] & TRC_CELL_TABLE);
        open[cell] = deep[cell] & !solid[cell] & !enclosed[cell];
    }
    trc_erode(grid, deep, grid->length[0], spare);
    TRC_TRY(keep_lungs(&(lung_search){study, deep, false}, enclosed, error));
    TRC_TRY(keep_lungs(&(lung_search){study, deep, true}, open, error));
    uint8_t *lungs = enclosed, *allowed = deep;
    TRC_FOR_CELLS (grid, cell) {
        lungs[cell] |= open[cell];
        allowed[cell] = lungs[cell] | solid[cell];
    }
    /* The lung goes on in cells that also hold a vessel or the pleura. */
    trc_dilate(grid, lungs, 3 * grid->length[0], allowed, spare);
    TRC_FOR_CELLS (grid, cell)
        flags[cell] |= lungs[cell] * TRC_CELL_LUNG;
    return TRC_OK;
}

trc_status trc_find_cavities(const trc_study *study, trc_error *error)
{
    const trc_cell_grid *grid = study->grid;
    const uint8_t *solid = study->solid;
    uint8_t *enclosed = study->masks[0], *outside = study->masks[1], *flags = study->flags;
    TRC_FOR_CELLS (grid, cell)
        outside[cell] = enclosed[cell] = (solid[cell] ^ 1) | (flags[cell] & TRC_CELL_TABLE);
    TRC_TRY(trc_keep_enclosed(grid, enclosed, error));
    TRC_FOR_CELLS (grid, cell)
        outside[cell] &= ~enclosed[cell];
    /* The cells of the skin hold outside air too. */
    trc_dilate(grid, outside, 0, NULL, study->masks[2]);
    TRC_FOR_CELLS (grid, cell)
        flags[cell] |= !outside[cell] * TRC_CELL_ENCLOSED;
    if (study->profile->modality != TRC_MODALITY_CT || study->profile->masked)
        return TRC_OK;
    TRC_TRY(find_lungs(study, enclosed, error));
    uint8_t *patient = study->masks[0];
    TRC_FOR_CELLS (grid, cell)
        patient[cell] = ((flags[cell] & (TRC_CELL_ENCLOSED | TRC_CELL_LUNG)) != 0) |
                        (solid[cell] & !(flags[cell] & TRC_CELL_TABLE));
    /* Its blurred edge is the patient's too. */
    trc_dilate(grid, patient, 0, NULL, study->masks[1]);
    TRC_FOR_CELLS (grid, cell)
        flags[cell] |= (patient[cell] & !(flags[cell] & TRC_CELL_TABLE)) * TRC_CELL_NEAR_PATIENT;
    return TRC_OK;
}
