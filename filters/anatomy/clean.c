/* Turns the voxels outside the patient to air. Cells decide most voxels. Near the skin, a voxel is
 * the patient's if the values rise from it all the way to flesh, as in a watershed. A sheet that
 * lies against the skin fails that test, because a darker gap parts the two. */
#include "anatomy/clean.h"

#include "anatomy/parts.h"
#include "base/volume_line.h"

#include <string.h>

static bool is_surely_patient(uint8_t zone, double value)
{
    return zone == TRC_ZONE_INSIDE || (zone == TRC_ZONE_SKIN && value >= TRC_HU_FLESH);
}

/* Moves `at` to the neighbour up the steepest slope, and updates `value`. Returns the step's
 * length, or 0 if no neighbour is higher. */
static double climb(const trc_table_removal *removal, int at[3], double *value)
{
    const trc_box held = trc_volume_held(&removal->surroundings);
    const size_t index = trc_box_index(held, at);
    const double own = *value;
    double steepest = 0;
    size_t stride = 1;
    int best_axis = 0, best_sign = 0;
    for (int axis = 0; axis < 3; stride *= held.high[axis] - held.low[axis], axis++)
        for (int sign = -1; sign <= 1; sign += 2) {
            double neighbour = NAN;
            if (at[axis] + sign >= held.low[axis] && at[axis] + sign < held.high[axis])
                trc_volume_read_line(&removal->surroundings, index + sign * stride, 1, 1,
                                     &neighbour);
            double slope = (neighbour - own) / removal->steps[axis];
            if (slope > steepest)
                steepest = slope, *value = neighbour, best_axis = axis, best_sign = sign;
        }
    at[best_axis] += best_sign;
    return best_sign ? removal->steps[best_axis] : 0;
}

static bool rises_to_patient(const trc_table_removal *removal, int x, int y, int z, double value)
{
    int at[3] = {x, y, z};
    for (double left = TRC_BLUR_REACH; left > 0;) {
        double step = climb(removal, at, &value);
        if (step == 0)
            return false;
        if (is_surely_patient(removal->zones[trc_cell_of_voxel(removal->grid, at)], value))
            return true;
        left -= step;
    }
    return false;
}

/* Sets `removed` for each of the `width` voxels from `at` that is to become air. */
static void choose_voxels(const trc_table_removal *removal, const int at[3], int width,
                          uint8_t *restrict removed)
{
    double values[TRC_MAX_VOLUME_SIDE];
    uint8_t zones[TRC_MAX_VOLUME_SIDE];
    trc_read_cells(removal->grid, removal->zones, at, width, zones);
    trc_volume_read_line(removal->scan, trc_box_index(trc_volume_held(removal->scan), at), 1, width,
                         values);
    /* The noise in plain air is left, so that only visible voxels change. */
    for (int x = 0; x < width; x++)
        removed[x] = (values[x] > TRC_HU_AIR + 50) & (zones[x] != TRC_ZONE_INSIDE);
    for (int zone = TRC_ZONE_BLUR; zone <= TRC_ZONE_SKIN; zone++)
        for (const uint8_t *next = zones; (next = memchr(next, zone, zones + width - next));
             next++) {
            int x = (int)(next - zones);
            removed[x] = removed[x] && !is_surely_patient(zone, values[x]) &&
                         !rises_to_patient(removal, at[0] + x, at[1], at[2], values[x]);
        }
}

void TRC_KERNEL(trc_clean_slice)(const void *job, int slice)
{
    const trc_table_removal *removal = job;
    const trc_volume *scan = removal->scan;
    trc_box held = trc_volume_held(scan);
    int width = held.high[0] - held.low[0];
    size_t size = trc_scalar_size(scan->type), voxel = size * scan->components;
    char air[sizeof(double)];
    trc_store_scalar(scan->type, TRC_HU_AIR, air);
    for (int y = held.low[1]; y < held.high[1]; y++) {
        const int at[3] = {held.low[0], y, held.low[2] + slice};
        size_t offset = trc_box_index(held, at) * voxel;
        char *row =
            memcpy(removal->target + offset, (const char *)scan->voxels + offset, width * voxel);
        if (!removal->zones)
            continue;
        uint8_t removed[TRC_MAX_VOLUME_SIDE];
        choose_voxels(removal, at, width, removed);
        if (voxel == sizeof(int16_t) && scan->type == TRC_INT16) /* the usual type, in SIMD lanes */
            for (int x = 0; x < width; x++)
                ((int16_t *)row)[x] = removed[x] ? TRC_HU_AIR : ((int16_t *)row)[x];
        else
            for (int x = 0; x < width; x++)
                if (removed[x])
                    memcpy(row + x * voxel + scan->component * size, air, size);
    }
}
