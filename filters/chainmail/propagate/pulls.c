/* Makes the pulls in turn. Each goes as far as what is held allows, and then clamps every node's
 * displacement to its own move plus or minus the node's timestamp. Both bounds keep all links
 * within their limits, and so does clamping to them. */
#include "base/os/threads.h"
#include "chainmail/propagate/propagate.h"

#include <math.h>

enum { MOST_LAYERS = TRC_MAX_VOLUME_SIDE / TRC_BRICK_SIDE + 2 };

typedef struct pulling {
    trc_motion *motion;
    trc_retractor *retractor;
    int holder;
    float move[3];
    float furthest[TRC_DIRECTIONS]; /* that any node has gone so far */
    int passes;
    trc_progress progress;
} pulling;

static float towards(int direction, float along_axis)
{
    return direction % 2 ? along_axis : -along_axis;
}

/* A move has an effect one way if any node is behind it. */
static bool matters(const pulling *pull, int direction)
{
    return towards(direction, pull->move[direction / 2]) + pull->furthest[direction ^ 1] > 0;
}

static trc_timestamps **stamps_for(const pulling *pull, int direction)
{
    return &pull->retractor->stamps[trc_equivalent_direction(pull->motion->lattice, direction)];
}

static bool spread(const pulling *pull, trc_timestamps **stamps)
{
    for (int direction = 0; direction < TRC_DIRECTIONS; direction++)
        if (matters(pull, direction) && stamps_for(pull, direction) == stamps &&
            !trc_timestamps_spread(*stamps, towards(direction, pull->move[direction / 2]),
                                   pull->furthest[direction ^ 1]))
            return false;
    return true;
}

static trc_status find_timestamps(pulling *pull, trc_error *error)
{
    const trc_motion *motion = pull->motion;
    trc_retractor *retractor = pull->retractor;
    bool fits = true;
    for (int direction = 0; fits && direction < TRC_DIRECTIONS; direction++) {
        trc_timestamps **stamps = stamps_for(pull, direction);
        if (!matters(pull, direction))
            continue;
        if (!*stamps)
            *stamps = trc_timestamps_create(motion->lattice, motion->holders, &retractor->grab,
                                            direction);
        fits = *stamps != NULL;
        if (fits && motion->solver == TRC_SOLVER_SWEEP)
            TRC_TRY(trc_timestamps_sweep(*stamps, retractor->grab.nearest, pull->progress, error));
        if (fits && (*stamps)->passes > pull->passes)
            pull->passes = (*stamps)->passes;
    }
    bool spreading = fits;
#pragma omp parallel for num_threads(trc_thread_count()) schedule(dynamic) reduction(& : fits) if (spreading)
    for (int direction = 0; direction < TRC_DIRECTIONS; direction++)
        fits &= spreading && spread(pull, &retractor->stamps[direction]);
    if (fits)
        return TRC_OK;
    trc_motion_let_go(pull->motion);
    return trc_fail(error, TRC_NO_MEMORY,
                    "Not enough memory for the timestamps. Raise NodeStride or use fewer pulls.");
}

static trc_drag drag_of(const pulling *pull, int direction)
{
    return (trc_drag){pull->motion,
                      *stamps_for(pull, direction),
                      direction,
                      pull->holder,
                      towards(direction, pull->move[direction / 2]),
                      NULL};
}

/* Shortens the move along `axis` to what the held nodes allow. False if it had to. */
static bool fits_along(pulling *pull, int axis)
{
    const trc_motion *motion = pull->motion;
    int layers = motion->lattice->bricks[2];
    bool holds_any = pull->holder > TRC_FIRST_PULL || motion->pins.count > 0 ||
                     motion->anchor != TRC_ANCHOR_NONE;
    for (int direction = 2 * axis; holds_any && direction < 2 * axis + 2; direction++) {
        if (!matters(pull, direction))
            continue;
        float room[MOST_LAYERS];
        trc_drag drag = drag_of(pull, direction);
        drag.room = room;
        trc_for_each(layers, TRC_DISPATCH(trc_measure_room, motion->simd), &drag, (trc_progress){0},
                     NULL);
        float least = drag.move;
        for (int layer = 0; layer < layers; layer++)
            least = fminf(least, room[layer]);
        /* A grab that is taut both ways must not be refused for a rounding error. */
        if (least <
            drag.move - 1e-6F * (pull->furthest[direction] + pull->furthest[direction ^ 1])) {
            pull->move[axis] = towards(direction, least);
            return false;
        }
    }
    return true;
}

static void drag_along(pulling *pull, int axis)
{
    const trc_motion *motion = pull->motion;
    for (int direction = 2 * axis; direction < 2 * axis + 2; direction++)
        if (matters(pull, direction)) {
            trc_drag drag = drag_of(pull, direction);
            trc_for_each(motion->lattice->bricks[2], TRC_DISPATCH(trc_drag_layer, motion->simd),
                         &drag, (trc_progress){0}, NULL);
        }
    for (int direction = 2 * axis; direction < 2 * axis + 2; direction++)
        pull->furthest[direction] =
            fmaxf(pull->furthest[direction], towards(direction, pull->move[axis]));
    pull->retractor->achieved[axis] = pull->move[axis];
}

static trc_status make_pull(pulling *pull, trc_error *error)
{
    const trc_motion *motion = pull->motion;
    const trc_list *nodes = &pull->retractor->grab.nodes;
    if (nodes->count == 0)
        return TRC_OK;
    TRC_TRY(find_timestamps(pull, error));
    for (int axis = 0; axis < 3; axis++) {
        bool fits = fits_along(pull, axis);
        /* A shortened move may in turn ask too much the other way. Then earlier holds strain the
         * grabbed tissue, which cannot move as one, and stays as they left it. */
        if (!fits) {
            TRC_TRY(find_timestamps(pull, error));
            fits = fits_along(pull, axis);
        }
        if (fits)
            drag_along(pull, axis);
    }
    for (size_t i = 0; i < nodes->count; i++) {
        int place[3];
        trc_place_of(motion->lattice, ((const int32_t *)nodes->items)[i], place);
        motion->moved[trc_brick_at(motion->lattice, place)] |= TRC_BRICK_GRABBED;
    }
    return TRC_OK;
}

/* Splits a move among the grid's axes, without the crumbs that an oblique grid leaves. */
static void to_grid(const trc_lattice *lattice, const double move[3], float along[3])
{
    for (int axis = 0; axis < 3; axis++) {
        double length = trc_dot(lattice->world_to_index.m[axis], move) * lattice->spacing[axis];
        along[axis] = length * length > 1e-14 * trc_dot(move, move) ? (float)length : 0;
    }
}

trc_status trc_make_pulls(trc_motion *motion, const trc_chainmail_setup *setup,
                          trc_chainmail_solution *solution, trc_error *error)
{
    const trc_lattice *lattice = motion->lattice;
    pulling pull = {.motion = motion, .progress = setup->progress};
    for (int number = 0; number < setup->pull_count; number++) {
        double *achieved = solution->achieved_moves[number];
        for (int axis = 0; axis < 3; axis++)
            achieved[axis] = setup->pulls[number].move[axis] * setup->fraction;
        float wanted[3];
        to_grid(lattice, achieved, wanted);
        memcpy(pull.move, wanted, sizeof wanted);
        pull.holder = TRC_FIRST_PULL + number;
        pull.retractor = &motion->retractors[number];
        memset(pull.retractor->achieved, 0, sizeof pull.retractor->achieved);
        TRC_TRY(make_pull(&pull, error));

        double voxels[3];
        bool whole = true;
        for (int axis = 0; axis < 3; axis++) {
            float went = motion->along[axis][pull.retractor->grab.nearest];
            voxels[axis] = went / lattice->spacing[axis];
            whole &= went == wanted[axis];
        }
        for (int axis = 0; !whole && axis < 3; axis++)
            achieved[axis] = trc_dot(lattice->scan.index_to_world.m[axis], voxels);
    }
    solution->passes = pull.passes;
    return TRC_OK;
}
