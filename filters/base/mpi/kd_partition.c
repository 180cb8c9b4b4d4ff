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
    /* Scans are mostly turned about z, and a ray that stays with one rank can end early. */
    static const double preference[3] = {1, 1.01, 4.03};
    const double *low = share->space.low, *high = share->space.high;
    int axis = 0, lower = share->count / 2;
    for (int i = 1; i < 3; i++)
        if ((high[i] - low[i]) * preference[i] > (high[axis] - low[axis]) * preference[axis])
            axis = i;
    halves[0] = (trc_share){share->space, share->first, lower};
    halves[1] = (trc_share){share->space, share->first + lower, share->count - lower};
    /* A little off, so that a camera that faces the middle does not lie in the plane. */
    double fraction = (double)lower / share->count + 3.7e-4;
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
        bool thick = points.high[axis] - points.low[axis] > 1;
        if (share.space.low[axis] != sharing->whole.space.low[axis])
            piece.low[axis] = (int)ceil(indices.low[axis] - 0.5 * thick);
        if (share.space.high[axis] != sharing->whole.space.high[axis])
            piece.high[axis] = (int)ceil(indices.high[axis] - 0.5 * thick) + thick;
        if (!share.count || piece.high[axis] - piece.low[axis] <= thick)
            return (trc_box){0};
    }
    return piece;
}
