/* Copies a scan without its table. */
#include "anatomy/clean.h"
#include "base/mpi/halo_exchange.h"

#include <math.h>

enum { MAX_CLIMB = 16 }; /* in steps */

/* Finds the zones, and fetches the halo. */
static trc_status prepare(const trc_anatomy *anatomy, trc_table_removal *removal, trc_buffer *zones,
                          trc_buffer *halo, trc_error *error)
{
    const trc_volume *scan = removal->scan;
    for (int axis = 0; axis < 3; axis++)
        removal->steps[axis] = fmax(trc_volume_spacing(scan, axis), TRC_BLUR_REACH / MAX_CLIMB);
    trc_box wanted = trc_volume_held(scan);
    if (!trc_box_is_empty(wanted))
        wanted =
            trc_box_intersect(trc_box_grow(wanted, MAX_CLIMB + 1), trc_box_of_size(scan->size));
    TRC_TRY(trc_exchange_halo(scan, wanted, halo, &removal->surroundings, error));
    TRC_TRY(trc_find_envelope(anatomy, zones, error));
    removal->zones = zones->data;
    return TRC_OK;
}

trc_status trc_remove_table(const trc_anatomy *anatomy, const trc_volume *scan, void *target,
                            trc_progress progress, trc_error *error)
{
    if (scan->component == TRC_MAGNITUDE)
        return trc_fail(error, TRC_INVALID, "The table lies in one component. Choose one.");
    trc_simd simd = TRC_SIMD_BASELINE;
    TRC_TRY(trc_simd_choose(&simd, error));
    trc_table_removal removal = {.grid = &anatomy->grid, .scan = scan, .target = target};
    trc_buffer zones = {0}, halo = {0};
    trc_status status =
        anatomy->has_table ? prepare(anatomy, &removal, &zones, &halo, error) : TRC_OK;
    trc_box held = trc_volume_held(scan);
    if (status == TRC_OK && !trc_box_is_empty(held))
        status = trc_for_each(held.high[2] - held.low[2], TRC_DISPATCH(trc_clean_slice, simd),
                              &removal, progress, error);
    trc_buffer_free(&zones);
    trc_buffer_free(&halo);
    return status;
}
