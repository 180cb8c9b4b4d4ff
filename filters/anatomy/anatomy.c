/* Studies a scan on a grid of 2 mm cells, in these stages:
 *
 *   downsample.c  each cell's mean and peak
 *   table.c       the thick, soft trunk; then the table and the head holder
 *   cavities.c    what the body encloses, and the lungs
 *   bone.c        bone as against contrast
 *
 * A voxel's part then follows from its own value and the flags of its cell. */
#include "anatomy/cells.h"
#include "base/mpi/halo_exchange.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const double CELL_LENGTH = 2; /* in millimetres */
enum { MOST_CELLS = 1 << 25, MOST_STRIDE = 128 };

static void choose_grid(const trc_volume *scan, double cell_length, trc_cell_grid *grid)
{
    trc_matrix to_index;
    trc_matrix_invert(&scan->index_to_world, &to_index);
    double leans[3];
    int axial = 2;
    for (int axis = 2; axis >= 0; axis--) {
        leans[axis] = fabs(scan->index_to_world.m[2][axis]) / trc_volume_spacing(scan, axis);
        axial = leans[axis] > leans[axial] ? axis : axial;
    }
    *grid = (trc_cell_grid){.scan_axes = {axial == 0, axial == 2 ? 1 : 2, axial}, .count = 1};
    for (int axis = 0; axis < 3; axis++) {
        int own = grid->scan_axes[axis];
        double spacing = trc_volume_spacing(scan, own);
        /* A tiny scan still gets enough cells to show a shape. */
        double most = fmin(MOST_STRIDE, floor(scan->size[own] / 16.0));
        grid->stride[axis] = (int)fmax(fmin(round(cell_length / spacing), most), 1);
        grid->size[axis] = (scan->size[own] - 1) / grid->stride[axis] + 1;
        grid->length[axis] = spacing * grid->stride[axis];
        grid->along_z[axis] = to_index.m[own][2] / grid->stride[axis];
        grid->steps[axis] = grid->count;
        grid->count *= grid->size[axis];
    }
}

/* Each rank takes the cells that start among its voxels, and fetches the rest of those. Where two
 * ranks take one cell they find the same bits. */
static trc_status downsample(trc_study *study, trc_progress progress, trc_error *error)
{
    const trc_volume *scan = study->scan;
    const trc_cell_grid *grid = study->grid;
    trc_box held = trc_volume_held(scan), wanted;
    for (int axis = 0; axis < 3; axis++) {
        int own = grid->scan_axes[axis], stride = grid->stride[axis];
        wanted.low[own] = stride * (study->cells.low[own] = (held.low[own] + stride - 1) / stride);
        wanted.high[own] =
            stride * (study->cells.high[own] = (held.high[own] + stride - 1) / stride);
    }
    wanted = trc_box_intersect(wanted, trc_box_of_size(scan->size));
    trc_simd simd = TRC_SIMD_BASELINE;
    TRC_TRY(trc_simd_choose(&simd, error));
    if (scan->ranks)
        memset(study->mean, 0, 2 * grid->count * sizeof *study->mean);
    trc_buffer memory = {0};
    trc_volume fetched;
    trc_study own = *study;
    own.scan = &fetched;
    trc_status status = trc_exchange_halo(scan, wanted, &memory, &fetched, error);
    if (status == TRC_OK && !trc_box_is_empty(wanted))
        status = trc_for_each(own.cells.high[2] - own.cells.low[2],
                              TRC_DISPATCH(trc_downsample_layer, simd), &own, progress, error);
    trc_buffer_free(&memory);
    TRC_TRY(status);
    return trc_ranks_reduce(scan->ranks, TRC_BITWISE_OR, study->mean,
                            2 * grid->count * sizeof *study->mean, error);
}

static trc_status run_stages(const trc_volume *scan, trc_anatomy *anatomy, trc_buffer *memory,
                             trc_progress progress, trc_error *error)
{
    const trc_scan_profile *profile = &anatomy->profile;
    size_t count = anatomy->grid.count;
    TRC_TRY(trc_buffer_reserve(&anatomy->flags, count, 1, "the scan's anatomy", error));
    TRC_TRY(
        trc_buffer_reserve(memory, count, 2 * sizeof(int16_t) + 6, "the scan's anatomy", error));
    uint8_t *masks = (uint8_t *)memory->data + 2 * sizeof(int16_t) * count;
    trc_study study = {
        .scan = scan,
        .profile = profile,
        .grid = &anatomy->grid,
        .mean = memory->data,
        .peak = (int16_t *)memory->data + count,
        .flags = memset(anatomy->flags.data, 0, count),
        .solid = masks,
        .trunk = masks + count,
        .masks = {masks + 2 * count, masks + 3 * count, masks + 4 * count, masks + 5 * count}};
    TRC_TRY(downsample(&study, progress, error));
    TRC_TRY(trc_find_trunk(&study, error));
    bool hounsfield = profile->modality == TRC_MODALITY_CT;
    if (hounsfield && !profile->masked)
        TRC_TRY(trc_find_table(&study, &anatomy->has_table, error));
    TRC_TRY(trc_find_cavities(&study, error));
    return hounsfield && !profile->masked ? trc_find_bone(&study, error) : TRC_OK;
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
    while (made->grid.count > MOST_CELLS && isfinite(cell_length))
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
