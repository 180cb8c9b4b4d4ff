/* Finds what is surely the patient: whatever is thicker than a table's shell, and has soft tissue
 * in it. This is a morphological opening that keeps only the components with flesh. */
#include "anatomy/components.h"
#include "anatomy/morphology.h"

#include <string.h>

static void note_flesh(const void *flesh, const trc_mask_run *run, void *has_flesh)
{
    *(bool *)has_flesh |=
        memchr((const uint8_t *)flesh + run->first, 1, run->end - run->first) != NULL;
}

static bool has_flesh(__attribute__((unused)) const void *context, const void *stats)
{
    return *(const bool *)stats;
}

trc_status trc_find_body(const trc_scan_analysis *analysis, trc_error *error)
{
    const trc_coarse_grid *grid = analysis->grid;
    uint8_t *solid = analysis->solid, *body = analysis->body, *flesh = analysis->masks[1];
    const int16_t *mean = analysis->mean, *peak = analysis->peak;
    TRC_FOR_CELLS (grid, cell) {
        solid[cell] = peak[cell] >= TRC_HU_TISSUE;
        body[cell] = mean[cell] >= TRC_HU_TISSUE;
        flesh[cell] = (mean[cell] > -200) & (mean[cell] < 150);
    }
    trc_erode(grid, body, TRC_TABLE_SHELL_RADIUS, analysis->masks[0]);
    trc_erode(grid, flesh, TRC_TABLE_SHELL_RADIUS, analysis->masks[0]);
    trc_component_filter fleshy = {TRC_CONNECT_3D, sizeof(bool), note_flesh, has_flesh, flesh};
    TRC_TRY(trc_filter_components(grid, body, &fleshy, NULL, error));
    /* Dilates a little further than the erosion went, to take in the skin and the corners that were
     * rounded off. */
    trc_dilate(grid, body, TRC_TABLE_SHELL_RADIUS + 2 * grid->length[0], solid, analysis->masks[0]);
    return TRC_OK;
}
