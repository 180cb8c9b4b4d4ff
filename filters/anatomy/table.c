/* Tells the patient from the table. A patient is thick and soft. A table or a head holder is a
 * thin, wide shell that keeps its cross-section along z. What is neither stays with the patient. */
#include "anatomy/components.h"
#include "anatomy/morphology.h"

#include <math.h>
#include <string.h>

/* In millimetres. */
static const double SHELL_RADIUS = 4.5; /* half the thickest shell, and less than a finger's */
static const double APPENDAGE = 30;     /* how far an ear or a fold of skin stands out */
static const double APPENDAGE_LENGTH = 80, PROBE = 20, LEAST_WIDTH = 60;

enum { LOWEST_INFANT_LUNG = -800 }; /* HU */

static void note_flesh(const void *flesh, const trc_run *run, void *has_flesh)
{
    *(bool *)has_flesh |=
        memchr((const uint8_t *)flesh + run->first, 1, run->end - run->first) != NULL;
}

static bool has_flesh(__attribute__((unused)) const void *context, const void *tally)
{
    return *(const bool *)tally;
}

trc_status trc_find_trunk(const trc_study *study, trc_error *error)
{
    const trc_cell_grid *grid = study->grid;
    uint8_t *solid = study->solid, *trunk = study->trunk, *flesh = study->masks[1];
    const int16_t *mean = study->mean, *peak = study->peak;
    TRC_FOR_CELLS (grid, cell) {
        solid[cell] = peak[cell] >= TRC_HU_TISSUE;
        trunk[cell] = mean[cell] >= TRC_HU_TISSUE;
        flesh[cell] = (mean[cell] > -200) & (mean[cell] < 150);
    }
    trc_erode(grid, trunk, SHELL_RADIUS, study->masks[0]);
    trc_erode(grid, flesh, SHELL_RADIUS, study->masks[0]);
    trc_component_filter fleshy = {TRC_CONNECT_IN_SPACE, sizeof(bool), note_flesh, has_flesh,
                                   flesh};
    TRC_TRY(trc_filter_components(grid, trunk, &fleshy, NULL, error));
    /* A little further than the erosion went, for the corners that it rounded and for the skin. */
    trc_dilate(grid, trunk, SHELL_RADIUS + 2 * grid->length[0], solid, study->masks[0]);
    return TRC_OK;
}

/* The cell `distance` millimetres along z from `at`, or -1 past the grid's edge. */
static ptrdiff_t cell_along_z(const trc_cell_grid *grid, const int at[3], double distance)
{
    ptrdiff_t cell = 0;
    for (int axis = 0; axis < 3; axis++) {
        double index = floor(at[axis] + distance * grid->along_z[axis] + 0.5);
        if (!(index >= 0 && index < grid->size[axis]))
            return -1;
        cell += (ptrdiff_t)index * grid->steps[axis];
    }
    return cell;
}

static void locate(const trc_cell_grid *grid, int32_t cell, int at[3])
{
    at[0] = cell % grid->size[0];
    at[1] = cell / grid->size[0] % grid->size[1];
    at[2] = (int)(cell / grid->steps[2]);
}

typedef struct shell_search {
    const trc_cell_grid *grid;
    const uint8_t *thin; /* the mask of all that might be a shell, and a cell more */
    double probe;        /* how far along z a cross-section has to last */
} shell_search;

typedef struct shell_tally {
    trc_box bounds;
    int32_t runs, lasting;
} shell_tally;

static void add_shell(const void *context, const trc_run *run, void *data)
{
    const shell_search *search = context;
    shell_tally *tally = data;
    int at[3], length = run->end - run->first;
    locate(search->grid, run->first, at);
    tally->bounds = trc_box_unite(
        tally->bounds, (trc_box){{at[0], at[1], at[2]}, {at[0] + length, at[1] + 1, at[2] + 1}});
    at[0] += length / 2;
    ptrdiff_t ahead = cell_along_z(search->grid, at, search->probe),
              behind = cell_along_z(search->grid, at, -search->probe);
    tally->runs++;
    tally->lasting += (ahead >= 0 && search->thin[ahead]) || (behind >= 0 && search->thin[behind]);
}

static bool is_shell(const void *context, const void *data)
{
    const shell_search *search = context;
    const shell_tally *tally = data;
    double sides[3];
    for (int axis = 0; axis < 3; axis++)
        sides[axis] =
            (tally->bounds.high[axis] - tally->bounds.low[axis]) * search->grid->length[axis];
    /* A rail is narrow, but is longer than any thin part of a patient. */
    bool large = hypot(sides[0], sides[1]) >= LEAST_WIDTH || sides[2] >= 2 * APPENDAGE_LENGTH;
    return large && sides[2] >= search->probe && tally->lasting >= 0.85 * tally->runs;
}

/* Whether the cell is in a stretch of `thin` along z that is longer than any ear. */
static bool lasts_long(const shell_search *search, int32_t cell)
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

trc_status trc_find_table(const trc_study *study, bool *found, trc_error *error)
{
    const trc_cell_grid *grid = study->grid;
    const uint8_t *solid = study->solid, *trunk = study->trunk;
    const int16_t *mean = study->mean;
    uint8_t *table = study->masks[0], *thin = study->masks[1], *near = study->masks[2],
            *spare = study->masks[3], *flags = study->flags, any_trunk = 0;
    TRC_FOR_CELLS (grid, cell)
        any_trunk |= trunk[cell];
    if (!any_trunk) /* a specimen, or a part from a machine */
        return TRC_OK;
    TRC_FOR_CELLS (grid, cell)
        table[cell] = trunk[cell] ^ 1;
    TRC_TRY(trc_keep_enclosed(grid, table, error));
    /* An infant's chest wall is as thin as a shell, but holds lung, which is denser than foam. */
    TRC_FOR_CELLS (grid, cell)
        near[cell] = (mean[cell] > LOWEST_INFANT_LUNG) & (mean[cell] < TRC_HU_TISSUE);
    trc_erode(grid, near, SHELL_RADIUS, spare);
    trc_dilate(grid, near, 3 * SHELL_RADIUS + 2 * grid->length[0], NULL, spare);
    TRC_FOR_CELLS (grid, cell)
        thin[cell] = table[cell] = solid[cell] & ~(trunk[cell] | table[cell] | near[cell]);
    trc_dilate(grid, thin, 0, NULL, spare);
    shell_search search = {grid, thin, fmin(PROBE, (grid->size[2] - 1) * grid->length[2] / 2)};
    trc_component_filter shells = {TRC_CONNECT_IN_SPACE, sizeof(shell_tally), add_shell, is_shell,
                                   &search};
    TRC_TRY(trc_filter_components(grid, table, &shells, found, error));
    if (!*found)
        return TRC_OK;
    /* An ear or a fingertip that touches the shell is one component with it. */
    TRC_FOR_CELLS (grid, cell)
        near[cell] = trunk[cell];
    trc_dilate(grid, near, APPENDAGE, solid, spare);
    for (int32_t cell = 0; cell < grid->count; cell++)
        if (table[cell] && (!near[cell] || lasts_long(&search, cell)))
            flags[cell] |= TRC_CELL_TABLE;
    return TRC_OK;
}
