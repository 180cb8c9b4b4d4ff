/* Finds the patient's envelope. The space outside it holds the table, and with it the mattress,
 * pads and sheets, which are too faint to be found by their shape. */
#include "anatomy/envelope.h"

#include "anatomy/components.h"
#include "anatomy/morphology.h"

#include <math.h>
#include <string.h>

/* In millimetres. */
static const double ORIFICE_RADIUS = 12; /* of a nostril, a mouth or a windpipe */
static const double EAR_REACH = 16;      /* how far from the thick of the head an ear starts */

static inline uint8_t is_off_table_with(uint8_t flags, uint8_t flag)
{
    return (flags & (flag | TRC_CELL_TABLE)) == flag;
}

/* Marks the cells that may hold flesh in `flesh`, and those that the patient fills in `filled`. It
 * drops crumbs of the table, which are components far from the body and nowhere thicker than two
 * cells. */
static trc_status mark_flesh(const trc_anatomy *anatomy, uint8_t *flesh, uint8_t *filled,
                             uint8_t *sure, uint8_t *scratch, trc_error *error)
{
    const trc_coarse_grid *grid = &anatomy->grid;
    const uint8_t *flags = anatomy->flags.data;
    trc_coarse_grid slices = *grid;
    slices.length[2] = INFINITY; /* so that an erosion stays within each slice */
    TRC_FOR_CELLS (grid, cell) {
        filled[cell] = is_off_table_with(flags[cell], TRC_CELL_HALF_FULL);
        flesh[cell] = is_off_table_with(flags[cell], TRC_CELL_FULL);
    }
    /* A slice that only grazes the patient shows a faint patch, which is wider than any sheet. */
    trc_erode(&slices, filled, TRC_TABLE_SHELL_RADIUS, scratch);
    trc_erode(&slices, flesh, grid->length[0], scratch);
    memcpy(sure, filled, grid->count);
    trc_dilate(grid, sure, EAR_REACH, NULL, scratch);
    TRC_FOR_CELLS (grid, cell) {
        sure[cell] |= flesh[cell];
        filled[cell] |= is_off_table_with(flags[cell], TRC_CELL_FULL);
        flesh[cell] = filled[cell] | is_off_table_with(flags[cell], TRC_CELL_SKIN);
        sure[cell] &= filled[cell];
    }
    TRC_TRY(trc_keep_marked(grid, flesh, sure, 1, error));
    TRC_FOR_CELLS (grid, cell)
        filled[cell] &= flesh[cell];
    return TRC_OK;
}

/* Adds the lungs, and whatever the patient encloses. */
static trc_status fill_cavities(const trc_anatomy *anatomy, uint8_t *patient, uint8_t *enclosed,
                                trc_error *error)
{
    const trc_coarse_grid *grid = &anatomy->grid;
    const uint8_t *flags = anatomy->flags.data;
    TRC_FOR_CELLS (grid, cell)
        enclosed[cell] = patient[cell] ^ 1;
    TRC_TRY(trc_keep_enclosed(grid, enclosed, error));
    TRC_FOR_CELLS (grid, cell)
        patient[cell] |= enclosed[cell] | ((flags[cell] & TRC_CELL_LUNG) != 0);
    return TRC_OK;
}

/* Marks the space around the table. A morphological closing first shuts the body's orifices, so
 * that the thin bones of the nose, and gas that the scan's edge cuts open, are left out. */
static trc_status mark_outside(const trc_anatomy *anatomy, const uint8_t *patient, uint8_t *outside,
                               uint8_t *scratch, trc_error *error)
{
    const trc_coarse_grid *grid = &anatomy->grid;
    const uint8_t *flags = anatomy->flags.data;
    TRC_FOR_CELLS (grid, cell)
        outside[cell] = patient[cell] ^ 1;
    trc_erode(grid, outside, ORIFICE_RADIUS, scratch);
    TRC_FOR_CELLS (grid, cell)
        outside[cell] |= (flags[cell] & TRC_CELL_TABLE) != 0;
    TRC_TRY(trc_keep_marked(grid, outside, flags, TRC_CELL_TABLE, error));
    trc_dilate(grid, outside, ORIFICE_RADIUS, NULL, scratch);
    return TRC_OK;
}

trc_status trc_find_envelope(const trc_anatomy *anatomy, trc_buffer *zones, trc_error *error)
{
    const trc_coarse_grid *grid = &anatomy->grid;
    const uint8_t *flags = anatomy->flags.data;
    size_t size = trc_mask_bytes(grid);
    TRC_TRY(trc_buffer_reserve(zones, size, 4, "the patient's outline", error));
    uint8_t *zone = zones->data, *patient = zone + size, *outside = patient + size,
            *scratch = outside + size;
    uint8_t *flesh = zone;
    TRC_TRY(mark_flesh(anatomy, flesh, patient, outside, scratch, error));
    TRC_TRY(fill_cavities(anatomy, patient, outside, error));
    TRC_TRY(mark_outside(anatomy, patient, outside, scratch, error));
    /* One more cell takes in a sheet that is pressed into the skin, which would else be cut into
     * steps. */
    trc_dilate(grid, flesh, 0, NULL, scratch);
    uint8_t *blurred = outside;
    TRC_FOR_CELLS (grid, cell) {
        uint8_t off_table = !(flags[cell] & TRC_CELL_TABLE);
        uint8_t inside = (patient[cell] | !outside[cell]) & off_table;
        blurred[cell] = patient[cell] | flesh[cell];
        zone[cell] = inside ? TRC_ZONE_INSIDE : (flesh[cell] & off_table) * TRC_ZONE_SKIN;
    }
    trc_dilate(grid, blurred, TRC_BLUR_REACH, NULL, scratch);
    TRC_FOR_CELLS (grid, cell)
        zone[cell] = zone[cell] ? zone[cell] : blurred[cell] * TRC_ZONE_BLUR;
    return TRC_OK;
}
