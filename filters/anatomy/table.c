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

enum { LOWEST_INFANT_LUNG = -800, HIGHEST_ROOM_AIR = -940 }; /* HU */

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

static trc_box bounds_of(const trc_coarse_grid *grid, const trc_mask_run *run)
{
    int at[3];
    locate(grid, run->first, at);
    return (trc_box){{at[0], at[1], at[2]}, {at[0] + run->end - run->first, at[1] + 1, at[2] + 1}};
}

/* Gives the sides of a box of cells in millimetres. */
static void measure(const trc_coarse_grid *grid, trc_box box, double sides[3])
{
    for (int axis = 0; axis < 3; axis++)
        sides[axis] = (box.high[axis] - box.low[axis]) * grid->length[axis];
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
    trc_box own = bounds_of(search->grid, run);
    stats->bounds = trc_box_unite(stats->bounds, own);
    const int at[3] = {(own.low[0] + own.high[0]) / 2, own.low[1], own.low[2]};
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
    measure(search->grid, stats->bounds, sides);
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

typedef struct air_search {
    const int16_t *mean;
    int highest; /* the mean value that air stays below */
} air_search;

static void add_dark(const void *context, const trc_mask_run *run, void *data)
{
    dark_stats *stats = data;
    int32_t sum = 0;
    for (int32_t cell = run->first; cell < run->end; cell++)
        sum += ((const air_search *)context)->mean[cell];
    stats->sum += sum;
    stats->cells += run->end - run->first;
}

static bool is_air(const void *context, const void *data)
{
    const dark_stats *stats = data;
    return stats->sum < stats->cells * ((const air_search *)context)->highest;
}

/* Marks each dark region of a slice whose mean value is below `highest`. */
static trc_status mark_air(const trc_scan_analysis *analysis, int highest, uint8_t *air,
                           trc_error *error)
{
    const uint8_t *solid = analysis->solid;
    TRC_FOR_CELLS (analysis->grid, cell)
        air[cell] = solid[cell] ^ 1;
    trc_component_filter airy = {TRC_CONNECT_AXIAL, sizeof(dark_stats), add_dark, is_air,
                                 &(air_search){analysis->mean, highest}};
    return trc_filter_components(analysis->grid, air, &airy, NULL, error);
}

/* An infant's chest wall is as thin as a shell. But it lies against lung, which is denser than a
 * table's foam, so everything near such lung is ruled out. A folded towel is as dense, but it is
 * open to the air around it. */
static trc_status mark_near_infant_lung(const trc_scan_analysis *analysis, uint8_t *near,
                                        uint8_t *scratch, trc_error *error)
{
    const trc_coarse_grid *grid = analysis->grid;
    const int16_t *mean = analysis->mean;
    uint8_t *air = scratch;
    TRC_TRY(mark_air(analysis, LOWEST_INFANT_LUNG, air, error));
    TRC_FOR_CELLS (grid, cell)
        near[cell] = (mean[cell] > LOWEST_INFANT_LUNG) & (mean[cell] < TRC_HU_TISSUE) & !air[cell];
    trc_erode(grid, near, TRC_TABLE_SHELL_RADIUS, scratch);
    trc_dilate(grid, near, 3 * TRC_TABLE_SHELL_RADIUS + 2 * grid->length[0], NULL, scratch);
    return TRC_OK;
}

typedef struct seam_search {
    const trc_scan_analysis *analysis;
    const uint8_t *near_air; /* the mask of the room's air, dilated by half a shell */
} seam_search;

typedef struct seam_stats {
    trc_box bounds;
    bool may_be_patient;
} seam_stats;

static void add_seam(const void *context, const trc_mask_run *run, void *data)
{
    const seam_search *search = context;
    seam_stats *stats = data;
    stats->bounds = trc_box_unite(stats->bounds, bounds_of(search->analysis->grid, run));
    for (int32_t cell = run->first; cell < run->end && !stats->may_be_patient; cell++)
        stats->may_be_patient =
            search->analysis->peak[cell] >= TRC_HU_SKIN || !search->near_air[cell];
}

static bool is_seam(const void *context, const void *data)
{
    const seam_stats *stats = data;
    double sides[3];
    measure(((const seam_search *)context)->analysis->grid, stats->bounds, sides);
    return !stats->may_be_patient && hypot(hypot(sides[0], sides[1]), sides[2]) >= LEAST_WIDTH;
}

/* A cropped scan may show a cushion but no table. Only its seam is solid: a long thread that hangs
 * in the room's air, and is fainter than any skin. */
static trc_status find_cushion(const trc_scan_analysis *analysis, bool *found, trc_error *error)
{
    const trc_coarse_grid *grid = analysis->grid;
    uint8_t *seams = analysis->masks[0], *air = analysis->masks[1], *flags = analysis->flags;
    TRC_TRY(mark_air(analysis, HIGHEST_ROOM_AIR, air, error));
    trc_dilate(grid, air, TRC_TABLE_SHELL_RADIUS, NULL, analysis->masks[2]);
    memcpy(seams, analysis->solid, grid->count);
    trc_component_filter filter = {TRC_CONNECT_3D, sizeof(seam_stats), add_seam, is_seam,
                                   &(seam_search){analysis, air}};
    TRC_TRY(trc_filter_components(grid, seams, &filter, found, error));
    TRC_FOR_CELLS (grid, cell)
        flags[cell] |= seams[cell] * TRC_CELL_TABLE;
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
        return find_cushion(analysis, found, error);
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
