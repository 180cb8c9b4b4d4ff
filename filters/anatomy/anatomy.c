/* Analyses a scan on a grid of 2 mm cells, in these stages:
 *
 *   downsample.c  reduces each cell's voxels to their mean and peak
 *   body.c        finds what is thick and soft, and so is surely the patient
 *   table.c       finds the table and the head holder
 *   cavities.c    finds what the body encloses, and which of that is lung
 *   bone.c        tells bone from contrast agent
 *
 * parts.h then gives each voxel its part, from its own value and the flags of its cell.
 * To copy the scan without its table, removal.c calls envelope.c and then clean.c.
 * To label its tissues, tissues.c calls brain.c and then labelling.c. */
#include "anatomy/cells.h"
#include "base/mpi/halo_exchange.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double CELL_LENGTH = 2; /* in millimetres */
enum { MAX_CELLS = 1 << 25, MAX_VOXELS_PER_CELL = 128 };

/* Chooses a grid whose cells are whole numbers of voxels, and about `cell_length` on each side. */
static void choose_grid(const trc_volume *scan, double cell_length, trc_coarse_grid *grid)
{
    trc_matrix to_index;
    trc_matrix_invert(&scan->index_to_world, &to_index);
    double leans[3];
    int axial = 2;
    for (int axis = 2; axis >= 0; axis--) {
        leans[axis] = fabs(scan->index_to_world.m[2][axis]) / trc_volume_spacing(scan, axis);
        axial = leans[axis] > leans[axial] ? axis : axial;
    }
    *grid = (trc_coarse_grid){.scan_axes = {axial == 0, axial == 2 ? 1 : 2, axial}, .count = 1};
    for (int axis = 0; axis < 3; axis++) {
        int scan_axis = grid->scan_axes[axis];
        double spacing = trc_volume_spacing(scan, scan_axis);
        /* A tiny scan still gets enough cells to show a shape. */
        double most = fmin(MAX_VOXELS_PER_CELL, floor(scan->size[scan_axis] / 16.0));
        grid->voxels_per_cell[axis] = (int)fmax(fmin(round(cell_length / spacing), most), 1);
        grid->size[axis] = (scan->size[scan_axis] - 1) / grid->voxels_per_cell[axis] + 1;
        grid->length[axis] = spacing * grid->voxels_per_cell[axis];
        grid->along_z[axis] = to_index.m[scan_axis][2] / grid->voxels_per_cell[axis];
        grid->strides[axis] = grid->count;
        grid->count *= grid->size[axis];
    }
}

/* Fills `mean` and `peak` on every rank. Each rank downsamples the cells that start among its own
 * voxels, and fetches the rest of their voxels. A bitwise OR then merges the results. That is safe
 * because two ranks that take the same cell compute the same bits. */
static trc_status downsample(trc_scan_analysis *analysis, trc_progress progress, trc_error *error)
{
    const trc_volume *scan = analysis->scan;
    const trc_coarse_grid *grid = analysis->grid;
    trc_box held = trc_volume_held(scan), wanted;
    for (int axis = 0; axis < 3; axis++) {
        int scan_axis = grid->scan_axes[axis], per_cell = grid->voxels_per_cell[axis];
        analysis->cells.low[scan_axis] = (held.low[scan_axis] + per_cell - 1) / per_cell;
        analysis->cells.high[scan_axis] = (held.high[scan_axis] + per_cell - 1) / per_cell;
        wanted.low[scan_axis] = per_cell * analysis->cells.low[scan_axis];
        wanted.high[scan_axis] = per_cell * analysis->cells.high[scan_axis];
    }
    wanted = trc_box_intersect(wanted, trc_box_of_size(scan->size));
    trc_simd simd = TRC_SIMD_BASELINE;
    TRC_TRY(trc_simd_choose(&simd, error));
    if (scan->ranks)
        memset(analysis->mean, 0, 2 * grid->count * sizeof *analysis->mean);
    trc_buffer memory = {0};
    trc_volume fetched;
    trc_scan_analysis local = *analysis;
    local.scan = &fetched;
    trc_status status = trc_exchange_halo(scan, wanted, &memory, &fetched, error);
    if (status == TRC_OK && !trc_box_is_empty(wanted))
        status = trc_for_each(local.cells.high[2] - local.cells.low[2],
                              TRC_DISPATCH(trc_downsample_cells, simd), &local, progress, error);
    trc_buffer_free(&memory);
    TRC_TRY(status);
    return trc_ranks_reduce(scan->ranks, TRC_BITWISE_OR, analysis->mean,
                            2 * grid->count * sizeof *analysis->mean, error);
}

static trc_status run_stages(const trc_volume *scan, trc_anatomy *anatomy, trc_buffer *memory,
                             trc_progress progress, trc_error *error)
{
    const trc_scan_profile *profile = &anatomy->profile;
    size_t count = anatomy->grid.count, size = trc_mask_bytes(&anatomy->grid);
    TRC_TRY(trc_buffer_reserve(&anatomy->flags, count, 1, "the scan's anatomy", error));
    TRC_TRY(trc_buffer_reserve(memory, size, 2 * sizeof(int16_t) + 6, "the scan's anatomy", error));
    uint8_t *masks = (uint8_t *)memory->data + 2 * sizeof(int16_t) * count;
    trc_scan_analysis analysis = {
        .scan = scan,
        .profile = profile,
        .grid = &anatomy->grid,
        .mean = memory->data,
        .peak = (int16_t *)memory->data + count,
        .flags = anatomy->flags.data,
        .solid = masks,
        .body = masks + size,
        .masks = {masks + 2 * size, masks + 3 * size, masks + 4 * size, masks + 5 * size}};
    TRC_TRY(downsample(&analysis, progress, error));
    TRC_TRY(trc_find_body(&analysis, error));
    bool hounsfield = profile->modality == TRC_MODALITY_CT;
    if (hounsfield && !profile->masked)
        TRC_TRY(trc_find_table(&analysis, &anatomy->has_table, error));
    TRC_TRY(trc_find_cavities(&analysis, error));
    return hounsfield && !profile->masked ? trc_find_bone(&analysis, error) : TRC_OK;
}

trc_status trc_anatomy_create(const trc_volume *scan, const trc_scan_profile *profile,
                              trc_progress progress, trc_anatomy **anatomy, trc_error *error)
{
    *anatomy = NULL;
    TRC_TRY(trc_volume_check(scan, error));
    trc_anatomy *made = calloc(1, sizeof *made);
    if (!made)
        return trc_fail(error, TRC_NO_MEMORY, "Not enough memory for the scan's anatomy.");
    made->profile = *profile;
    double cell_length = CELL_LENGTH;
    choose_grid(scan, cell_length, &made->grid);
    while (made->grid.count > MAX_CELLS && isfinite(cell_length))
        choose_grid(scan, cell_length *= 1.25, &made->grid);
    trc_buffer memory = {0};
    trc_status status = run_stages(scan, made, &memory, progress, error);
    trc_buffer_free(&memory);
    if (status != TRC_OK) {
        trc_anatomy_destroy(made);
        return status;
    }
    *anatomy = made;
    return TRC_OK;
}

void trc_anatomy_destroy(trc_anatomy *anatomy)
{
    if (anatomy)
        trc_buffer_free(&anatomy->flags);
    free(anatomy);
}

bool trc_anatomy_has_table(const trc_anatomy *anatomy)
{
    return anatomy->has_table;
}
