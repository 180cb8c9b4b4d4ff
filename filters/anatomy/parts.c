/* Applies the analysis to voxels: classifies them, or copies them without the table. */
#include "anatomy/parts.h"

#include <string.h>

void trc_anatomy_classify(const trc_anatomy *anatomy, const int at[3], int count,
                          const double *values, uint8_t *parts)
{
    trc_classify_voxels(anatomy, at, count, values, parts);
}

typedef struct table_removal {
    const trc_anatomy *anatomy;
    const trc_volume *scan;
    char *target;
} table_removal;

static void clean_slice(const void *job, int slice)
{
    const table_removal *c = job;
    const trc_volume *scan = c->scan;
    trc_box held = trc_volume_held(scan);
    int width = held.high[0] - held.low[0];
    size_t size = trc_scalar_size(scan->type), voxel = size * scan->components;
    char air[sizeof(double)];
    trc_store_scalar(scan->type, TRC_HU_AIR, air);
    for (int y = held.low[1]; y < held.high[1]; y++) {
        const int at[3] = {held.low[0], y, held.low[2] + slice};
        size_t offset = trc_box_index(held, at) * voxel;
        char *row = memcpy(c->target + offset, (const char *)scan->voxels + offset, width * voxel);
        if (!c->anatomy->has_table)
            continue;
        double values[TRC_MAX_VOLUME_SIDE];
        uint8_t flags[TRC_MAX_VOLUME_SIDE];
        trc_volume_read_span(scan, at, width, values);
        trc_read_cell_flags(c->anatomy, at, width, flags);
        /* Clears what lies away from the patient and is denser than air. The noise in plain air is
         * left, so that only visible voxels change. */
        for (int x = 0; x < width; x++)
            if (!(flags[x] & TRC_CELL_NEAR_PATIENT) & (values[x] > TRC_HU_AIR + 50))
                memcpy(row + x * voxel + scan->component * size, air, size);
    }
}

trc_status trc_remove_table(const trc_anatomy *anatomy, const trc_volume *scan, void *target,
                            trc_progress progress, trc_error *error)
{
    trc_box held = trc_volume_held(scan);
    if (scan->component == TRC_MAGNITUDE)
        return trc_fail(error, TRC_INVALID, "The table lies in one component. Choose one.");
    return trc_for_each(trc_box_is_empty(held) ? 0 : held.high[2] - held.low[2], clean_slice,
                        &(table_removal){anatomy, scan, target}, progress, error);
}
