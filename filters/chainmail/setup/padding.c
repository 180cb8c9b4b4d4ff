/* Chooses how much room the output needs around the scan. */
#include "chainmail/setup/setup.h"

#include <math.h>

trc_status trc_check_padding(const trc_volume *scan, const double before[3], const double after[3],
                             trc_error *error)
{
    double voxels = 1, padded = 1;
    for (int axis = 0; axis < 3; axis++) {
        double side = scan->size[axis] + before[axis] + after[axis];
        if (!(side <= TRC_MAX_VOLUME_SIDE))
            return trc_fail(error, TRC_TOO_LARGE,
                            "The pulls would make the volume %.0f voxels long, and the limit is "
                            "%d. Give shorter moves.",
                            side, TRC_MAX_VOLUME_SIDE);
        voxels *= scan->size[axis];
        padded *= side;
    }
    if (padded > fmax(8 * voxels, 0x1p30))
        return trc_fail(error, TRC_TOO_LARGE,
                        "The pulls would make the volume %.3g voxels, and the limit is 8 times the "
                        "scan's, or 2^30. Give shorter moves.",
                        padded);
    return TRC_OK;
}

/* Widens `sides`, which has the voxels of padding before and after the scan, to at least `voxels`
 * on the side that its sign gives. */
static void widen(double sides[2][3], int axis, double voxels)
{
    /* An oblique grid turns rounding errors into tiny moves, which get no padding. */
    double room = ceil((fabs(voxels) - 1e-4) / TRC_PADDING_STEP) * TRC_PADDING_STEP;
    sides[voxels > 0][axis] = fmax(sides[voxels > 0][axis], room);
}

static void widen_to_hold(const trc_volume *scan, double sides[2][3], int axis, double voxel)
{
    widen(sides, axis, voxel < 0 ? voxel : fmax(voxel - (scan->size[axis] - 1), 0));
}

/* Makes room for the whole scan to turn with a placement, since the size of its piece is not known
 * yet. */
static void pad_for_turn(const trc_volume *scan, const trc_matrix *to_index,
                         const trc_placement *placement, double sides[2][3])
{
    enum { STAGES = 4 };
    double axis[3] = {placement->turn[0], placement->turn[1], placement->turn[2]};
    double angle = trc_normalize(axis) * TRC_RADIANS_PER_DEGREE;
    for (int i = 0; angle > 0 && i < 8 * STAGES; i++) {
        const int corner = i % 8, stage = 1 + i / 8;
        double voxel[3], arm[3], across[3], inwards[3], moved[3], turned = angle * stage / STAGES;
        for (int a = 0; a < 3; a++)
            voxel[a] = (corner >> a & 1) * (scan->size[a] - 1);
        trc_matrix_apply(&scan->index_to_world, voxel, moved);
        for (int a = 0; a < 3; a++)
            arm[a] = moved[a] - placement->grab[a];
        trc_cross(axis, arm, across);
        trc_cross(axis, across, inwards);
        for (int a = 0; a < 3; a++)
            moved[a] +=
                placement->move[a] + sin(turned) * across[a] + (1 - cos(turned)) * inwards[a];
        trc_matrix_apply(to_index, moved, voxel);
        for (int a = 0; a < 3; a++)
            widen_to_hold(scan, sides, a, voxel[a]);
    }
}

/* Makes room for tissue to swing round a handle, about as far as it moves. That reach grows in
 * large steps, because each change costs a drag a whole new volume. Tissue also bulges where the
 * scan cuts it off. */
static void pad_for_swing(const trc_volume *scan, const trc_matrix *to_index,
                          const trc_pull *handle, double sides[2][3])
{
    double grab[3], length = sqrt(trc_dot(handle->move, handle->move));
    trc_matrix_apply(to_index, handle->grab, grab);
    for (int axis = 0; axis < 3; axis++) {
        double steps = fmax(1.1 * length / trc_volume_spacing(scan, axis) / TRC_PADDING_STEP, 1);
        double reach = TRC_PADDING_STEP * pow(1.5, ceil(log(steps) / log(1.5)));
        for (int sign = -1; sign <= 1; sign += 2) {
            widen(sides, axis, sign);
            widen_to_hold(scan, sides, axis,
                          fmin(fmax(grab[axis], 0), scan->size[axis] - 1) + sign * reach);
        }
    }
}

trc_status trc_choose_padding(const trc_volume *scan, const trc_chainmail_setup *setup,
                              trc_chainmail_layout *layout, trc_error *error)
{
    trc_matrix to_index;
    trc_matrix_invert(&scan->index_to_world, &to_index);
    double sides[2][3] = {0};
    for (int i = 0; i < setup->pull_count + setup->waypoint_count; i++) {
        const double *move = i < setup->pull_count ? setup->pulls[i].move
                                                   : setup->waypoints[i - setup->pull_count].move;
        for (int axis = 0; axis < 3; axis++)
            widen(sides, axis, trc_dot(to_index.m[axis], move));
    }
    for (int i = 0; setup->model == TRC_MODEL_ELASTIC && i < setup->pull_count; i++) {
        pad_for_swing(scan, &to_index, &setup->pulls[i], sides);
        if (i < setup->placement_count)
            pad_for_turn(scan, &to_index, &setup->placements[i], sides);
    }
    TRC_TRY(trc_check_padding(scan, sides[0], sides[1], error));
    for (int axis = 0; axis < 3; axis++) {
        layout->before[axis] = (int)sides[0][axis];
        layout->after[axis] = (int)sides[1][axis];
    }
    return TRC_OK;
}
