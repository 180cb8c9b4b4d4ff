/* Implements base/shares.h. */
#include "base/shares.h"

#include <math.h>

trc_sharing trc_sharing_make(const trc_volume *geometry, const trc_matrix *placement, int count)
{
    trc_matrix to_frame = trc_matrix_identity();
    trc_cuboid indices = trc_volume_indices(geometry);
    for (int axis = 0; axis < 3; axis++)
        to_frame.m[axis][axis] = trc_volume_spacing(geometry, axis);
    trc_matrix inverse;
    if (placement && trc_matrix_invert(placement, &inverse))
        to_frame = trc_matrix_multiply(placement, &geometry->index_to_world);
    return (trc_sharing){to_frame, {trc_cuboid_around(&to_frame, &indices), 0, count}};
}

int trc_halve(const trc_share *share, trc_share halves[2])
{
    /* The longest axis is split, with a strong preference for z. Users mostly orbit a scan about z,
     * so rays then stay within one rank, where they can terminate early. */
    static const double preference[3] = {1, 1.01, 4.03};
    const double *low = share->space.low, *high = share->space.high;
    int axis = 0, lower_count = share->count / 2;
    for (int i = 1; i < 3; i++)
        if ((high[i] - low[i]) * preference[i] > (high[axis] - low[axis]) * preference[axis])
            axis = i;
    halves[0] = (trc_share){share->space, share->first, lower_count};
    halves[1] = (trc_share){share->space, share->first + lower_count, share->count - lower_count};
    /* The plane is slightly off centre, so that a camera aimed at the centre does not lie in it. */
    double fraction = (double)lower_count / share->count + 3.7e-4;
    halves[0].space.high[axis] = halves[1].space.low[axis] =
        low[axis] + (high[axis] - low[axis]) * fraction;
    return axis;
}

trc_share trc_share_of(const trc_sharing *sharing, int rank)
{
    trc_share share = sharing->whole, halves[2];
    if (rank >= share.count)
        return (trc_share){.first = rank};
    for (; share.count > 1; share = halves[rank >= halves[1].first])
        trc_halve(&share, halves);
    return share;
}

int trc_rank_at(const trc_sharing *sharing, const double point[3])
{
    trc_share share = sharing->whole, halves[2];
    while (share.count > 1) {
        int axis = trc_halve(&share, halves);
        share = halves[point[axis] >= halves[1].space.low[axis]];
    }
    return share.first;
}

trc_cuboid trc_share_indices(const trc_sharing *sharing, const trc_share *share)
{
    trc_matrix to_index;
    (void)trc_matrix_invert(&sharing->index_to_frame, &to_index);
    return trc_cuboid_around(&to_index, &share->space);
}

trc_box trc_share_points(const trc_sharing *sharing, int rank, trc_box points)
{
    trc_share share = trc_share_of(sharing, rank);
    trc_cuboid indices = trc_share_indices(sharing, &share);
    trc_box piece = points;
    for (int axis = 0; axis < 3; axis++) {
        bool has_cells = points.high[axis] - points.low[axis] > 1;
        /* A cell goes to the rank that has its centre. Sides on the root's boundary keep all of
         * `points`. */
        if (share.space.low[axis] != sharing->whole.space.low[axis])
            piece.low[axis] = (int)ceil(indices.low[axis] - 0.5 * has_cells);
        if (share.space.high[axis] != sharing->whole.space.high[axis])
            piece.high[axis] = (int)ceil(indices.high[axis] - 0.5 * has_cells) + has_cells;
        if (!share.count || piece.high[axis] - piece.low[axis] <= has_cells)
            return (trc_box){0};
    }
    return piece;
}
