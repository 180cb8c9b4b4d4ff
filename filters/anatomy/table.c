/* Finds the table and the head holder. Each is a thin, wide shell that keeps its cross-section
 * along z. Anything that is neither such a shell nor the body stays with the patient. */
#include "anatomy/components.h"
#include "anatomy/morphology.h"

#include <math.h>
#include <string.h>

/* In millimetres. */
static const double APPENDAGE_REACH = 30;  /* how far an ear or a fold of skin stands out */
static const double APPENDAGE_LENGTH = 80; /* how far one runs along z */
static const double PROBE = 20;            /* how far along z a shell keeps its cross-section */
static const double LEAST_WIDTH = 60;      /* of a shell, across z */

enum { LOWEST_INFANT_LUNG = -800 }; /* HU */

/* Returns the index of the cell `distance` millimetres along z from `at`, or -1 if that is past the
 * grid's edge. */
static ptrdiff_t cell_along_z(const trc_coarse_grid *grid, const int at[3], double distance)
{
    ptrdiff_t cell = 0;
    for (int axis = 0; axis < 3; axis++) {
        double index = floor(at[axis] + distance * grid->along_z[axis] + 0.5);
        if (!(index >= 0 && index < grid->size[axis]))
            return -1;
        cell += (ptrdiff_t)index * grid->strides[axis];
    }
    return cell;
}

static void locate(const trc_coarse_grid *grid, int32_t cell, int at[3])
{
    at[0] = cell % grid->size[0];
    at[1] = cell / grid->size[0] % grid->size[1];
    at[2] = (int)(cell / grid->strides[2]);
}

typedef struct shell_search {
    const trc_coarse_grid *grid;
    const uint8_t *thin; /* the mask of possible shells, dilated by one cell */
    double probe;        /* how far along z a cross-section has to last */
} shell_search;

typedef struct shell_stats {
    trc_box bounds;
    int32_t runs, lasting; /* all its runs, and those that go on `probe` away along z */
} shell_stats;

static void add_shell(const void *context, const trc_mask_run *run, void *data)
{
    const shell_search *search = context;
    shell_stats *stats = data;
    int at[3], length = run->end - run->first;
    locate(search->grid, run->first, at);
    stats->bounds = trc_box_unite(
        stats->bounds, (trc_box){{at[0], at[1], at[2]}, {at[0] + length, at[1] + 1, at[2] + 1}});
    at[0] += length / 2;
    ptrdiff_t ahead = cell_along_z(search->grid, at, search->probe),
              behind = cell_along_z(search->grid, at, -search->probe);
    stats->runs++;
    stats->lasting += (ahead >= 0 && search->thin[ahead]) || (behind >= 0 && search->thin[behind]);
}

static bool is_shell(const void *context, const void *data)
{
    const shell_search *search = context;
    const shell_stats *stats = data;
    double sides[3];
    for (int axis = 0; axis < 3; axis++)
        sides[axis] =
            (stats->bounds.high[axis] - stats->bounds.low[axis]) * search->grid->length[axis];
    /* A rail is narrow, but is longer than any thin part of a patient. */
    bool large = hypot(sides[0], sides[1]) >= LEAST_WIDTH || sides[2] >= 2 * APPENDAGE_LENGTH;
    return large && sides[2] >= search->probe && stats->lasting >= 0.85 * stats->runs;
}

/* Returns whether `thin` continues through the cell, along z, for longer than any ear does. */
static bool continues_along_z(const shell_search *search, int32_t cell)
{
    const double step = 10;
    int at[3], steps = 0;
    locate(search->grid, cell, at);
    for (int sign = -1; sign <= 1; sign += 2)
        for (int taken = 1; steps * step < APPENDAGE_LENGTH; taken++, steps++) {
            ptrdiff_t other = cell_along_z(search->grid, at, sign * taken * step);
            if (other < 0 || !search->thin[other])
                break;
        }
    return steps * step >= APPENDAGE_LENGTH;
}

typedef struct dark_stats {
    int64_t sum, cells;
} dark_stats;

static void add_dark(const void *means, const trc_mask_run *run, void *data)
{
    dark_stats *stats = data;
    int32_t sum = 0;
    for (int32_t cell = run->first; cell < run->end; cell++)
        sum += ((const int16_t *)means)[cell];
    stats->sum += sum;
    stats->cells += run->end - run->first;
}

static bool is_air(__attribute__((unused)) const void *means, const void *data)
{
    const dark_stats *stats = data;
    return stats->sum < stats->cells * LOWEST_INFANT_LUNG;
}

/* An infant's chest wall is as thin as a shell. But it lies against lung, which is denser than a
 * table's foam, so everything near such lung is ruled out. A folded towel is as dense, but it is
 * open to the air around it. */
static trc_status mark_near_infant_lung(const trc_scan_analysis *analysis, uint8_t *near,
                                        uint8_t *scratch, trc_error *error)
{
    const trc_coarse_grid *grid = analysis->grid;
    const uint8_t *solid = analysis->solid;
    const int16_t *mean = analysis->mean;
    uint8_t *air = scratch;
    TRC_FOR_CELLS (grid, cell)
        air[cell] = solid[cell] ^ 1;
    trc_component_filter airy = {TRC_CONNECT_AXIAL, sizeof(dark_stats), add_dark, is_air, mean};
    TRC_TRY(trc_filter_components(grid, air, &airy, NULL, error));
    TRC_FOR_CELLS (grid, cell)
        near[cell] = (mean[cell] > LOWEST_INFANT_LUNG) & (mean[cell] < TRC_HU_TISSUE) & !air[cell];
    trc_erode(grid, near, TRC_TABLE_SHELL_RADIUS, scratch);
    trc_dilate(grid, near, 3 * TRC_TABLE_SHELL_RADIUS + 2 * grid->length[0], NULL, scratch);
    return TRC_OK;
}

trc_status trc_find_table(const trc_scan_analysis *analysis, bool *found, trc_error *error)
{
    const trc_coarse_grid *grid = analysis->grid;
    const uint8_t *solid = analysis->solid, *body = analysis->body;
    uint8_t *table = analysis->masks[0], *thin = analysis->masks[1], *near = analysis->masks[2],
            *scratch = analysis->masks[3], *flags = analysis->flags;
    if (!memchr(body, 1,
                grid->count)) /* with no body, the scan shows a specimen or a machine part */
        return TRC_OK;
    TRC_FOR_CELLS (grid, cell)
        table[cell] = body[cell] ^ 1;
    /* For now `table` marks what the body encloses, which cannot be table. */
    TRC_TRY(trc_keep_enclosed(grid, table, error));
    TRC_TRY(mark_near_infant_lung(analysis, near, scratch, error));
    TRC_FOR_CELLS (grid, cell)
        thin[cell] = table[cell] = solid[cell] & ~(body[cell] | table[cell] | near[cell]);
    trc_dilate(grid, thin, 0, NULL, scratch);
    shell_search search = {grid, thin, fmin(PROBE, (grid->size[2] - 1) * grid->length[2] / 2)};
    trc_component_filter shells = {TRC_CONNECT_3D, sizeof(shell_stats), add_shell, is_shell,
                                   &search};
    TRC_TRY(trc_filter_components(grid, table, &shells, found, error));
    if (!*found)
        return TRC_OK;
    /* An ear or a fingertip that touches the shell has joined its component. So near the body, only
     * cells that continue far along z count as table. */
    TRC_FOR_CELLS (grid, cell)
        near[cell] = body[cell];
    trc_dilate(grid, near, APPENDAGE_REACH, solid, scratch);
    TRC_FOR_CELLS (grid, cell)
        if (table[cell] && (!near[cell] || continues_along_z(&search, (int32_t)cell)))
            flags[cell] |= TRC_CELL_TABLE;
    return TRC_OK;
}
