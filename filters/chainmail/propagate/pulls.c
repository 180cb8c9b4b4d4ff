#include "chainmail/propagate/pulls.h"

#include "base/os/threads.h"
#include "chainmail/propagate/drag.h"

#include <math.h>

enum { MOST_LAYERS = TRC_MAX_VOLUME_SIDE / TRC_BRICK_SIDE + 2 };

/* The pull that is being made. `furthest` and `passes` carry over from one pull to the next. */
typedef struct pull_state {
    const trc_pull_context *context;
    trc_displacement_field *field;
    const trc_grab *grab;
    trc_timestamps **timestamps; /* the grab's, for each direction */
    int constraint_id;
    /* Its move along each grid axis, in world units. */
    float move[3];
    float furthest[TRC_DIRECTIONS]; /* the furthest that any pull has gone in each direction */
    int passes;
} pull_state;

/* Turns a signed length along an axis into one in `direction`, or back. */
static float towards(int direction, float along_axis)
{
    return direction % 2 ? along_axis : -along_axis;
}

/* Returns whether the move can drag any node in `direction`. Even a move of zero can, if earlier
 * pulls took nodes the opposite way. */
static bool drags_any(const pull_state *pull, int direction)
{
    return towards(direction, pull->move[direction / 2]) + pull->furthest[direction ^ 1] > 0;
}

static trc_timestamps **timestamps_for(const pull_state *pull, int direction)
{
    return &pull->timestamps[trc_equivalent_direction(pull->field->lattice, direction)];
}

/* Spreads one set of timestamps far enough for all the directions that share it. Returns false if
 * memory runs out. */
static bool spread(const pull_state *pull, trc_timestamps **timestamps)
{
    for (int direction = 0; direction < TRC_DIRECTIONS; direction++)
        if (drags_any(pull, direction) && timestamps_for(pull, direction) == timestamps &&
            !trc_timestamps_spread(*timestamps, towards(direction, pull->move[direction / 2]),
                                   pull->furthest[direction ^ 1]))
            return false;
    return true;
}

/* Creates and spreads the timestamps that the move needs, each set on a thread of its own. */
static trc_status find_timestamps(pull_state *pull, trc_error *error)
{
    const trc_chainmail_setup *setup = pull->context->setup;
    bool has_memory = true;
    for (int direction = 0; has_memory && direction < TRC_DIRECTIONS; direction++) {
        trc_timestamps **timestamps = timestamps_for(pull, direction);
        if (!drags_any(pull, direction))
            continue;
        if (!*timestamps)
            *timestamps = trc_timestamps_create(pull->context->constraints, pull->grab, direction);
        has_memory = *timestamps != NULL;
        if (has_memory && setup->solver == TRC_SOLVER_SWEEP)
            TRC_TRY(trc_timestamps_sweep(*timestamps, pull->grab->nearest, setup->progress, error));
        if (has_memory && (*timestamps)->passes > pull->passes)
            pull->passes = (*timestamps)->passes;
    }
    bool spreading = has_memory;
#pragma omp parallel for num_threads(trc_thread_count()) schedule(dynamic) reduction(& : has_memory) if (spreading)
    for (int direction = 0; direction < TRC_DIRECTIONS; direction++)
        has_memory &= spreading && spread(pull, &pull->timestamps[direction]);
    if (has_memory)
        return TRC_OK;
    return trc_fail(error, TRC_NO_MEMORY,
                    "Not enough memory for the timestamps. Raise NodeStride or use fewer pulls.");
}

static trc_drag_job drag_of(const pull_state *pull, int direction)
{
    return (trc_drag_job){pull->field,
                          pull->context->constraints->ids,
                          *timestamps_for(pull, direction),
                          direction,
                          pull->constraint_id,
                          towards(direction, pull->move[direction / 2]),
                          NULL};
}

/* Returns whether the earlier constraints allow the move along `axis`. If they do not, it shortens
 * the move to what they allow. */
static bool move_is_allowed(pull_state *pull, int axis)
{
    const trc_constraints *constraints = pull->context->constraints;
    int layers = constraints->lattice->bricks[2];
    bool any_constraint = pull->constraint_id > TRC_FIRST_PULL || constraints->pins.count > 0 ||
                          constraints->anchor != TRC_ANCHOR_NONE;
    for (int direction = 2 * axis; any_constraint && direction < 2 * axis + 2; direction++) {
        if (!drags_any(pull, direction))
            continue;
        float max_move[MOST_LAYERS];
        trc_drag_job drag = drag_of(pull, direction);
        drag.max_move = max_move;
        trc_for_each(layers, TRC_DISPATCH(trc_limit_move_in_layer, pull->context->simd), &drag,
                     (trc_progress){0}, NULL);
        float least = drag.move;
        for (int layer = 0; layer < layers; layer++)
            least = fminf(least, max_move[layer]);
        /* A grab that is taut both ways must not be refused for a rounding error. */
        float tolerance = 1e-6F * (pull->furthest[direction] + pull->furthest[direction ^ 1]);
        if (least < drag.move - tolerance) {
            pull->move[axis] = towards(direction, least);
            return false;
        }
    }
    return true;
}

static void drag_along(pull_state *pull, int axis)
{
    const trc_displacement_field *field = pull->field;
    for (int direction = 2 * axis; direction < 2 * axis + 2; direction++)
        if (drags_any(pull, direction)) {
            trc_drag_job drag = drag_of(pull, direction);
            trc_for_each(field->lattice->bricks[2],
                         TRC_DISPATCH(trc_drag_layer, pull->context->simd), &drag,
                         (trc_progress){0}, NULL);
        }
    for (int direction = 2 * axis; direction < 2 * axis + 2; direction++)
        pull->furthest[direction] =
            fmaxf(pull->furthest[direction], towards(direction, pull->move[axis]));
}

/* Tells the field's readers how far the pull went along `axis`, and when it dragged each node. */
static void record_move(const pull_state *pull, int axis)
{
    trc_displacement_field *field = pull->field;
    float distance = fabsf(pull->move[axis]);
    if (distance == 0)
        return;
    const trc_timestamps *timestamps = *timestamps_for(pull, 2 * axis + (pull->move[axis] > 0));
    field->timestamp_maps[field->timestamp_map_count++] =
        (trc_timestamp_map){timestamps->keys, timestamps->reached, distance};
    field->longest_move[axis] = fmaxf(field->longest_move[axis], distance);
}

static trc_status make_pull(pull_state *pull, trc_error *error)
{
    const trc_displacement_field *field = pull->field;
    const trc_list *nodes = &pull->grab->nodes;
    if (nodes->count == 0)
        return TRC_OK;
    TRC_TRY(find_timestamps(pull, error));
    for (int axis = 0; axis < 3; axis++) {
        bool allowed = move_is_allowed(pull, axis);
        /* The shortened move may in turn be too much in the opposite direction. Earlier constraints
         * then strain the grabbed tissue so that it cannot move as one, and it stays as they left
         * it. */
        if (!allowed) {
            TRC_TRY(find_timestamps(pull, error));
            allowed = move_is_allowed(pull, axis);
        }
        if (allowed) {
            drag_along(pull, axis);
            record_move(pull, axis);
        }
    }
    for (size_t i = 0; i < nodes->count; i++) {
        int index[3];
        trc_node_index_of(field->lattice, ((const int32_t *)nodes->items)[i], index);
        field->moved[trc_brick_at(field->lattice, index)] |= TRC_BRICK_GRABBED;
    }
    return TRC_OK;
}

/* Splits a world vector into lengths along the grid's axes. A length that is only the rounding
 * error of an oblique grid becomes zero. */
static void to_grid(const trc_lattice *lattice, const double move[3], float along[3])
{
    for (int axis = 0; axis < 3; axis++) {
        double length = trc_dot(lattice->world_to_index.m[axis], move) * lattice->spacing[axis];
        along[axis] = length * length > 1e-14 * trc_dot(move, move) ? (float)length : 0;
    }
}

trc_status trc_make_pulls(const trc_pull_context *context, trc_displacement_field *field,
                          trc_chainmail_solution *solution, trc_error *error)
{
    const trc_lattice *lattice = field->lattice;
    const trc_chainmail_setup *setup = context->setup;
    pull_state pull = {.context = context, .field = field};
    for (int number = 0; number < setup->pull_count; number++) {
        double *achieved = solution->achieved_moves[number];
        for (int axis = 0; axis < 3; axis++)
            achieved[axis] = setup->pulls[number].move[axis] * setup->fraction;
        float wanted[3];
        to_grid(lattice, achieved, wanted);
        memcpy(pull.move, wanted, sizeof wanted);
        pull.constraint_id = TRC_FIRST_PULL + number;
        pull.grab = &context->constraints->grabs[number];
        pull.timestamps = context->timestamps[number];
        TRC_TRY(make_pull(&pull, error));

        /* A pull that went the whole way reports exactly what was asked, without rounding. */
        double voxels[3];
        bool whole = true;
        for (int axis = 0; axis < 3; axis++) {
            float actual = field->displacement[axis][pull.grab->nearest];
            voxels[axis] = actual / lattice->spacing[axis];
            whole &= actual == wanted[axis];
        }
        for (int axis = 0; !whole && axis < 3; axis++)
            achieved[axis] = trc_dot(lattice->scan.index_to_world.m[axis], voxels);
    }
    solution->passes = pull.passes;
    return TRC_OK;
}
