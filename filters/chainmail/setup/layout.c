/* Chooses the sizes of the lattice and of the padded output for a setup. */
#include "chainmail/setup/setup.h"

#include "chainmail/lattice/lattice.h"

#include <math.h>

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
    TRC_TRY(trc_check_setup(scan, setup, error));
    trc_staged_setup staged;
    trc_stage_setup(setup, &staged);
    TRC_TRY(choose_lattice(scan, setup->node_stride, layout, error));
    return trc_choose_padding(scan, &staged.setup, layout, error);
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
