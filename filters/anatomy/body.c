/* Finds what is surely the patient: whatever is thicker than a table's shell, and has soft tissue
 * in it. This is a morphological opening that keeps only the components with flesh. */
#include "anatomy/components.h"
#include "anatomy/morphology.h"

trc_status trc_find_body(const trc_scan_analysis *analysis, trc_error *error)
{
    const trc_coarse_grid *grid = analysis->grid;
    uint8_t *solid = analysis->solid, *body = analysis->body, *flesh = analysis->masks[1];
    const int16_t *mean = analysis->mean, *peak = analysis->peak;
    TRC_FOR_CELLS (grid, cell) {
        solid[cell] = peak[cell] >= TRC_HU_TISSUE;
        body[cell] = mean[cell] >= TRC_HU_TISSUE;
        flesh[cell] = (mean[cell] > TRC_HU_FLESH) & (mean[cell] < 150);
    }
    uint8_t *flags = analysis->flags;
    TRC_FOR_CELLS (grid, cell)
        flags[cell] = (peak[cell] >= TRC_HU_SKIN) * TRC_CELL_SKIN |
                      body[cell] * TRC_CELL_HALF_FULL |
                      (mean[cell] >= TRC_HU_FULL) * TRC_CELL_FULL |
                      ((mean[cell] > -20) & (mean[cell] < 100)) * TRC_CELL_WATERY;
    trc_erode(grid, body, TRC_TABLE_SHELL_RADIUS, analysis->masks[0]);
    /* The blurred surface of a table has the values of flesh too, but is one cell thin. */
    trc_erode(grid, flesh, grid->length[0], analysis->masks[0]);
    TRC_TRY(trc_keep_marked(grid, body, flesh, 1, error));
    /* Dilates a little further than the erosion went, to take in the skin and the corners that were
     * rounded off. */
    trc_dilate(grid, body, TRC_TABLE_SHELL_RADIUS + 2 * grid->length[0], solid, analysis->masks[0]);
    return TRC_OK;
}
