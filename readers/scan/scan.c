/* Turns the files of a medical scan into a volume on a regular grid. The caller parses the file
 * formats, and takes what it finds through these stages:
 *
 *   1. Place     Each slice gets its position in patient coordinates: dicom_frame.h for DICOM,
 *                and coordinates.h for a file that holds a whole volume.
 *   2. Group     DICOM frames are split into series of one volume each: series.h, grouping/.
 *   3. Order     The slices are sorted and checked for gaps: resample/order.h.
 *   4. Fit       A grid is chosen that covers them: resample/grid.h.
 *   5. Decode    The pixels of the slices that are needed are unpacked: stored.h.
 *   6. Fill      The pixels are copied, rescaled or resampled into the grid: resample/fill.h.
 *
 * Here, trc_stack_plan() runs stages 3 and 4, and trc_stack_fill() runs stage 6. */
#include "scan/scan.h"

#include "scan/resample/fill.h"
#include "scan/resample/grid.h"
#include "scan/resample/order.h"

#include <math.h>

/* Refuses sizes, positions and scales that the later stages could not work with. */
static trc_status check_stack(const trc_stack *stack, trc_error *error)
{
    if (stack->width < 1 || stack->height < 1 || stack->count < 1 || stack->components < 1)
        return trc_fail(error, TRC_INVALID, "It has no voxels.");
    if (stack->width > TRC_MAX_VOLUME_SIDE || stack->height > TRC_MAX_VOLUME_SIDE ||
        stack->count > TRC_MAX_VOLUME_SIDE || stack->components > TRC_MAX_VOLUME_SIDE)
        return trc_fail(error, TRC_TOO_LARGE,
                        "It has %d x %d x %d voxels of %d values, and the limit is %d of each.",
                        stack->width, stack->height, stack->count, stack->components,
                        TRC_MAX_VOLUME_SIDE);
    for (const trc_slice *slice = stack->slices; slice < stack->slices + stack->count; slice++)
        if (!(trc_dot(slice->position, slice->position) < 1e30) ||
            !isfinite(slice->slope + slice->intercept) || (unsigned)slice->type > TRC_FLOAT64)
            return trc_fail(error, TRC_INVALID,
                            "A slice's position, type or scale makes no sense. The header is "
                            "damaged.");
    return TRC_OK;
}

trc_status trc_stack_plan(trc_stack *stack, trc_grid *grid, trc_error *error)
{
    double normal[3] = {0};
    TRC_TRY(check_stack(stack, error));
    TRC_TRY(trc_scan_choose_axes(stack, grid, normal, error));
    TRC_TRY(trc_stack_order(stack, normal, error));
    return trc_scan_fit_grid(stack, normal, grid, error);
}

void trc_stack_sources(const trc_stack *stack, const trc_grid *grid, trc_box piece, int range[2])
{
    range[0] = range[1] = 0;
    if (trc_box_is_empty(piece))
        return;
    double weight = 0;
    range[0] = trc_slice_before(stack, grid, piece.low[2], &weight);
    range[1] = trc_slice_before(stack, grid, piece.high[2] - 1, &weight) + 1;
    range[1] += weight > 0;
}

trc_status trc_stack_fill(const trc_stack *stack, const trc_grid *grid, trc_box piece, bool labels,
                          void *voxels, trc_progress progress, trc_error *error)
{
    trc_simd simd = TRC_SIMD_BASELINE;
    TRC_TRY(trc_simd_choose(&simd, error));
    if (!trc_box_covers(trc_box_of_size(grid->size), piece))
        return trc_fail(error, TRC_INVALID, "The piece lies outside the scan.");
    return trc_for_each(trc_box_is_empty(piece) ? 0 : piece.high[2] - piece.low[2],
                        TRC_DISPATCH(trc_scan_fill_layer, simd),
                        &(trc_scan_fill_job){stack, grid, piece, labels, voxels}, progress, error);
}
