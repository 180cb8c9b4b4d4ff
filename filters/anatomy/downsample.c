/* Reduces the voxels of each cell to their mean and their peak. */
#include "anatomy/cells.h"
#include "base/volume_line.h"

#include <string.h>

/* In Hounsfield units. Values are clamped to LOWEST because a scanner pads the image with values
 * far below air, which would drag down the means. */
enum { LOWEST = -1024, HIGHEST = 4000, WATER = 0, CORTEX = 1000 };

/* Returns `count` voxels of a row in Hounsfield units. The result points into the scan if that
 * stores them as int16_t, and otherwise to `converted`. */
static const int16_t *read_row(const trc_scan_analysis *analysis, const int at[3], int count,
                               int16_t *restrict converted)
{
    const trc_volume *scan = analysis->scan;
    const trc_scan_profile profile = *analysis->profile;
    size_t first = trc_box_index(trc_volume_held(scan), at);
    bool hounsfield = profile.modality == TRC_MODALITY_CT && !profile.masked;
    if (hounsfield && scan->type == TRC_INT16 && scan->components == 1 && !scan->flags)
        return (const int16_t *)scan->voxels + first;
    double values[TRC_MAX_VOLUME_SIDE];
    trc_volume_read_line(scan, first, 1, count, values);
    int16_t tissue = profile.bone_only ? CORTEX : WATER;
    if (hounsfield)
        for (int x = 0; x < count; x++) {
            double value = values[x] > LOWEST ? values[x] : LOWEST;
            converted[x] = (int16_t)(value < HIGHEST ? value : HIGHEST);
        }
    else
        for (int x = 0; x < count; x++)
            converted[x] = trc_is_tissue_value(&profile, values[x]) ? tissue : TRC_HU_AIR;
    return converted;
}

static void accumulate(const int16_t *restrict row, int count, int32_t *restrict sums,
                       int16_t *restrict peaks)
{
    for (int x = 0; x < count; x++) {
        int16_t value = row[x] > LOWEST ? row[x] : LOWEST;
        sums[x] += value;
        peaks[x] = value > peaks[x] ? value : peaks[x];
    }
}

/* The sums and peaks of the columns of voxels in a row of cells, and where the cells' results go.
 */
typedef struct cell_row {
    const int32_t *restrict sums;
    const int16_t *restrict peaks;
    int16_t *restrict cell_means, *restrict cell_peaks;
    ptrdiff_t stride; /* from one cell to the next */
} cell_row;

/* Finishes `count` cells, each of `columns` columns of `depth` voxels. */
static inline void reduce_cells(cell_row row, int count, int columns, float depth)
{
    const float weight = 1 / (depth * (float)columns);
    for (int cell = 0; cell < count; cell++) {
        float sum = 0;
        int16_t peak = LOWEST;
        for (int column = 0; column < columns; column++) {
            int x = cell * columns + column;
            // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): the caller fills them
            sum += (float)row.sums[x];
            peak = row.peaks[x] > peak ? row.peaks[x] : peak;
        }
        row.cell_means[cell * row.stride] = (int16_t)(sum * weight);
        row.cell_peaks[cell * row.stride] = peak;
    }
}

/* Passes the usual numbers of columns as constants, which lets the compiler vectorise over cells.
 */
static void reduce_row(cell_row row, int count, int columns, float depth)
{
    if (columns == 2)
        reduce_cells(row, count, 2, depth);
    else if (columns == 3)
        reduce_cells(row, count, 3, depth);
    else if (columns == 4)
        reduce_cells(row, count, 4, depth);
    else
        reduce_cells(row, count, columns, depth);
}

void TRC_KERNEL(trc_downsample_cells)(const void *job, int item)
{
    const trc_scan_analysis *analysis = job;
    int per_cell[3];
    ptrdiff_t strides[3];
    for (int axis = 0; axis < 3; axis++) {
        per_cell[analysis->grid->scan_axes[axis]] = analysis->grid->voxels_per_cell[axis];
        strides[analysis->grid->scan_axes[axis]] = analysis->grid->strides[axis];
    }
    trc_box cells = analysis->cells;
    int32_t sums[TRC_MAX_VOLUME_SIDE];
    int16_t peaks[TRC_MAX_VOLUME_SIDE], converted[TRC_MAX_VOLUME_SIDE];
    for (int y = cells.low[1], z = cells.low[2] + item; y < cells.high[1]; y++) {
        trc_box voxels = {
            {cells.low[0] * per_cell[0], y * per_cell[1], z * per_cell[2]},
            {cells.high[0] * per_cell[0], (y + 1) * per_cell[1], (z + 1) * per_cell[2]}};
        trc_box rows = trc_box_intersect(voxels, trc_box_of_size(analysis->scan->size));
        int width = rows.high[0] - rows.low[0];
        rows.high[0] = rows.low[0] + 1;
        for (int x = 0; x < width; x++)
            sums[x] = 0, peaks[x] = LOWEST;
        TRC_FOR_BOX (at, rows)
            accumulate(read_row(analysis, at, width, converted), width, sums, peaks);
        ptrdiff_t cell = cells.low[0] * strides[0] + y * strides[1] + z * strides[2];
        float row_count = (float)trc_box_count(rows);
        int whole = width / per_cell[0], rest = width % per_cell[0];
        cell_row row = {sums, peaks, analysis->mean + cell, analysis->peak + cell, strides[0]};
        reduce_row(row, whole, per_cell[0], row_count);
        row.sums += width - rest, row.peaks += width - rest;
        row.cell_means += whole * row.stride, row.cell_peaks += whole * row.stride;
        reduce_cells(row, rest > 0, rest, row_count);
    }
}
