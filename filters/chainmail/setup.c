/* Checks a setup, and chooses the sizes of the lattice and of the padded output for it. */
#include "chainmail/lattice/lattice.h"

#include <math.h>

trc_chainmail_setup trc_chainmail_setup_default(void)
{
    return (trc_chainmail_setup){.fraction = 1, .relaxation = 4};
}

trc_incision trc_incision_inwards(const trc_volume *scan, const double start[3],
                                  const double end[3], double depth)
{
    double bounds[6], along[3], inwards[3], across[3];
    trc_volume_bounds(scan, bounds);
    for (size_t axis = 0; axis < 3; axis++) {
        along[axis] = end[axis] - start[axis];
        inwards[axis] = (bounds[2 * axis] + bounds[2 * axis + 1]) / 2 - start[axis];
    }
    trc_normalize(along);
    trc_normalize(inwards);
    trc_cross(along, inwards, across);
    /* If the line passes through the middle, the blade points along z, or failing that along y. */
    for (int axis = 2; axis > 0 && trc_dot(across, across) < 1e-12; axis--)
        trc_cross(along, (double[]){0, axis == 1, axis == 2}, across);
    trc_cross(across, along, inwards);
    trc_normalize(inwards);
    trc_incision blade;
    for (int axis = 0; axis < 3; axis++) {
        blade.start[axis] = start[axis] - depth * inwards[axis];
        blade.end[axis] = end[axis] - depth * inwards[axis];
        blade.depth[axis] = 2 * depth * inwards[axis];
    }
    return blade;
}

/* Checks a table whose rows are `size` bytes of doubles. With `has_radius`, the last column must
 * not be negative. */
static trc_status check_rows(const char *name, const void *rows, int count, int most, size_t size,
                             bool has_radius, trc_error *error)
{
    if (count < 0 || count > most)
        return trc_fail(error, TRC_TOO_LARGE, "%s has %d rows, and the limit is %d. Use fewer.",
                        name, count, most);
    size_t columns = size / sizeof(double);
    const double *row = rows;
    for (int number = 1; number <= count; number++, row += columns) {
        for (size_t column = 0; column < columns; column++)
            if (!(fabs(row[column]) < 1e100))
                return trc_fail(error, TRC_INVALID,
                                "Row %d of %s has %g in column %zu. Give a finite number.", number,
                                name, row[column], column + 1);
        if (has_radius && row[columns - 1] < 0)
            return trc_fail(error, TRC_INVALID,
                            "Row %d of %s has the negative radius %g. Give 0 or more.", number,
                            name, row[columns - 1]);
    }
    return TRC_OK;
}

static trc_status check_tissues(const trc_tissue *tissues, int count, trc_error *error)
{
    TRC_TRY(check_rows("Tissues", tissues, count, TRC_MAX_TISSUES, sizeof *tissues, false, error));
    for (int row = 0; row < count; row++) {
        const trc_tissue *tissue = &tissues[row];
        if (row > 0 && tissue->lowest <= tissue[-1].lowest)
            return trc_fail(error, TRC_INVALID,
                            "Tissues is out of order: row %d starts at %g, after a row that starts "
                            "at %g. Sort the rows by rising value.",
                            row + 1, tissue->lowest, tissue[-1].lowest);
        double least = fmin(tissue->stretch, fmin(tissue->compression, tissue->shear));
        double most = fmax(tissue->stretch, fmax(tissue->compression, tissue->shear));
        if (least < 0 || most > TRC_MAX_LIMIT)
            return trc_fail(
                error, TRC_INVALID, "Row %d of Tissues has the %s limit %g. Give from 0 to %d.",
                row + 1, least < 0 ? "negative" : "huge", least < 0 ? least : most, TRC_MAX_LIMIT);
    }
    return TRC_OK;
}

static trc_status check_choices(const trc_chainmail_setup *setup, trc_error *error)
{
    if ((unsigned)setup->preset > TRC_TISSUES_MR || (unsigned)setup->anchor > TRC_ANCHOR_NONE ||
        (unsigned)setup->solver > TRC_SOLVER_SWEEP)
        return trc_fail(error, TRC_INVALID,
                        "There is no such preset, anchor or solver. Choose from the lists.");
    if (!(setup->fraction >= 0 && setup->fraction <= 1))
        return trc_fail(error, TRC_INVALID, "Progress is %g. Give from 0 to 1.", setup->fraction);
    if (setup->relaxation < 0 || setup->relaxation > TRC_MAX_RELAXATION)
        return trc_fail(error, TRC_INVALID, "Relaxation is %d. Give from 0 to %d steps.",
                        setup->relaxation, TRC_MAX_RELAXATION);
    for (int axis = 0; axis < 3; axis++)
        if (setup->node_stride[axis] < 0 || setup->node_stride[axis] > TRC_MAX_NODE_STRIDE)
            return trc_fail(error, TRC_INVALID,
                            "NodeStride has %d. Give from 1 to %d voxels, or 0 to have it chosen.",
                            setup->node_stride[axis], TRC_MAX_NODE_STRIDE);
    return TRC_OK;
}

static trc_status check_setup(const trc_chainmail_setup *s, trc_error *error)
{
    TRC_TRY(check_tissues(s->tissues, s->tissue_count, error));
    TRC_TRY(check_rows("Incisions", s->incisions, s->incision_count, TRC_MAX_ROWS,
                       sizeof(trc_incision), false, error));
    TRC_TRY(check_rows("Releases", s->releases, s->release_count, TRC_MAX_ROWS, sizeof(trc_ball),
                       true, error));
    TRC_TRY(check_rows("Pins", s->pins, s->pin_count, TRC_MAX_ROWS, sizeof(trc_ball), true, error));
    TRC_TRY(
        check_rows("Pulls", s->pulls, s->pull_count, TRC_MAX_PULLS, sizeof(trc_pull), true, error));
    return check_choices(s, error);
}

/* Sets the strides in `layout` so that links are about `length` long, except those that `wanted`
 * gives. Returns the number of nodes. */
static double try_length(const trc_volume *scan, const int wanted[3], double length,
                         trc_chainmail_layout *layout)
{
    double count = 1;
    for (int axis = 0; axis < 3; axis++) {
        double even = fmin(round(length / trc_volume_spacing(scan, axis)), TRC_MAX_NODE_STRIDE);
        even = fmax(fmin(even, scan->size[axis] - 1), 1);
        int stride = layout->node_stride[axis] = wanted[axis] ? wanted[axis] : (int)even;
        layout->nodes[axis] = (scan->size[axis] + stride - 2) / stride + 1;
        count *= layout->nodes[axis];
    }
    return count;
}

/* Tries a range of link lengths, and takes the one that comes nearest to 128^3 nodes. */
static trc_status choose_lattice(const trc_volume *scan, const int wanted[3],
                                 trc_chainmail_layout *layout, trc_error *error)
{
    const double ideal = 128 * 128 * 128;
    double length = INFINITY, best = 0, least_miss = INFINITY;
    for (int axis = 0; axis < 3; axis++)
        length = fmin(length, trc_volume_spacing(scan, axis) / 2);
    for (int step = 0; step < 200; step++) {
        double miss = fabs(log(try_length(scan, wanted, length, layout) / ideal));
        best = miss < least_miss ? length : best;
        least_miss = fmin(miss, least_miss);
        length *= 1.04;
    }
    try_length(scan, wanted, best, layout);
    const int *nodes = layout->nodes;
    int bricks[3];
    if (trc_count_bricks(nodes, bricks) > TRC_MAX_NODES / TRC_BRICK_NODES)
        return trc_fail(error, TRC_TOO_LARGE,
                        "A lattice of %d x %d x %d nodes passes the limit of %d, with its margins. "
                        "Raise NodeStride.",
                        nodes[0], nodes[1], nodes[2], TRC_MAX_NODES);
    return TRC_OK;
}

static trc_status choose_padding(const trc_volume *scan, const trc_chainmail_setup *setup,
                                 trc_chainmail_layout *layout, trc_error *error)
{
    trc_matrix to_index;
    trc_matrix_invert(&scan->index_to_world, &to_index);
    for (int axis = 0; axis < 3; axis++) {
        double sides[2] = {0, 0};
        for (int pull = 0; pull < setup->pull_count; pull++) {
            double voxels = trc_dot(to_index.m[axis], setup->pulls[pull].move);
            /* An oblique grid turns rounding errors into tiny moves, which get no padding. */
            double room = ceil((fabs(voxels) - 1e-4) / TRC_PADDING_STEP) * TRC_PADDING_STEP;
            sides[voxels > 0] = fmax(sides[voxels > 0], room);
        }
        double side = scan->size[axis] + sides[0] + sides[1];
        if (!(side <= TRC_MAX_VOLUME_SIDE))
            return trc_fail(error, TRC_TOO_LARGE,
                            "The pulls would make the volume %.0f voxels long, and the limit is "
                            "%d. Give shorter moves.",
                            side, TRC_MAX_VOLUME_SIDE);
        layout->before[axis] = (int)sides[0];
        layout->after[axis] = (int)sides[1];
    }
    double voxels = 1, padded = 1;
    for (int axis = 0; axis < 3; axis++) {
        voxels *= scan->size[axis];
        padded *= scan->size[axis] + layout->before[axis] + layout->after[axis];
    }
    if (padded > fmax(8 * voxels, 0x1p30))
        return trc_fail(error, TRC_TOO_LARGE,
                        "The pulls would make the volume %.3g voxels, and the limit is 8 times the "
                        "scan's, or 2^30. Give shorter moves.",
                        padded);
    return TRC_OK;
}

trc_status trc_chainmail_lay_out(const trc_volume *scan, const trc_chainmail_setup *setup,
                                 trc_chainmail_layout *layout, trc_error *error)
{
    trc_volume geometry = *scan;
    geometry.voxels = &geometry;
    TRC_TRY(trc_volume_check(&geometry, error));
    /* Displacements and their squares have to fit in single precision. */
    for (int axis = 0; axis < 3; axis++)
        if (!(fabs(log10(trc_volume_spacing(scan, axis))) <= 12))
            return trc_fail(error, TRC_INVALID,
                            "The spacing is %g. Use units in which it is from 1e-12 to 1e12.",
                            trc_volume_spacing(scan, axis));
    TRC_TRY(check_setup(setup, error));
    TRC_TRY(choose_lattice(scan, setup->node_stride, layout, error));
    return choose_padding(scan, setup, layout, error);
}

trc_box trc_chainmail_sources(const trc_chainmail_layout *layout, trc_box piece)
{
    for (int axis = 0; axis < 3; axis++) {
        /* The nodes that the voxels of cut cells follow are chosen a brick at a time, so the whole
         * brick is needed. */
        int brick = ((axis ? TRC_BRICK_SIDE : TRC_BRICK_WIDTH) + 2) * layout->node_stride[axis] + 4;
        piece.low[axis] -= layout->after[axis] + brick;
        piece.high[axis] += layout->before[axis] + brick;
    }
    return piece;
}
