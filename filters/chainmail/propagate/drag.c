#include "chainmail/propagate/drag.h"

#include "chainmail/displacement/lanes.h"

#include <math.h>

/* Returns the lanes whose nodes are pinned, or are held by an earlier pull. */
TRC_INLINE trc_mask constrained_earlier(const trc_drag_job *drag, ptrdiff_t node)
{
    trc_floats constraint_ids = trc_load_constraint_ids(drag->constraint_ids, node);
    return trc_less(trc_broadcast(TRC_FREE), constraint_ids) &
           trc_less(constraint_ids, trc_broadcast((float)drag->constraint_id));
}

/* Returns the first node of the next brick row that has timestamps, from `node` on, or `end` if
 * there is none. */
static ptrdiff_t next_reached(const trc_drag_job *drag, ptrdiff_t node, ptrdiff_t end)
{
    const uint8_t *reached = drag->timestamps->reached, *next = reached + node / TRC_BRICK_WIDTH;
    if (node < end && !*next)
        next = memchr(next, true, (end - node) / TRC_BRICK_WIDTH);
    return next ? (next - reached) * TRC_BRICK_WIDTH : end;
}

void TRC_KERNEL(trc_limit_move_in_layer)(const void *job, int layer)
{
    const trc_drag_job *drag = job;
    const float *displacement = drag->field->displacement[drag->direction / 2];
    float sign = drag->direction % 2 ? 1 : -1;
    ptrdiff_t each = TRC_BRICK_SIDE * drag->field->lattice->steps[2], end = (layer + 1) * each;
    trc_floats max_move = trc_broadcast(INFINITY);
    for (ptrdiff_t row = next_reached(drag, layer * each, end); row < end;
         row = next_reached(drag, row + TRC_BRICK_WIDTH, end))
        for (ptrdiff_t node = row; node < row + TRC_BRICK_WIDTH; node += TRC_LANES) {
            trc_mask held = constrained_earlier(drag, node);
            if (!trc_any(held))
                continue;
            trc_floats allowed = sign * trc_load(displacement + node) +
                                 trc_load_timestamps(drag->timestamps->keys, node);
            max_move = trc_select(held, trc_min(allowed, max_move), max_move);
        }
    drag->max_move[layer] = trc_reduce_min(max_move);
}

void TRC_KERNEL(trc_drag_layer)(const void *job, int layer)
{
    const trc_drag_job *drag = job;
    const trc_lattice *lattice = drag->field->lattice;
    int axis = drag->direction / 2;
    float *displacement = drag->field->displacement[axis], sign = drag->direction % 2 ? 1 : -1;
    ptrdiff_t each = TRC_BRICK_SIDE * lattice->steps[2], end = (layer + 1) * each;
    for (ptrdiff_t row = next_reached(drag, layer * each, end); row < end;
         row = next_reached(drag, row + TRC_BRICK_WIDTH, end)) {
        uint32_t moved = 0;
        for (ptrdiff_t node = row; node < row + TRC_BRICK_WIDTH; node += TRC_LANES) {
            trc_floats old = trc_load(displacement + node);
            trc_floats least = drag->move - trc_load_timestamps(drag->timestamps->keys, node);
            trc_mask dragged = trc_less(sign * old, least) & ~constrained_earlier(drag, node);
            /* Adding 0 turns a negative zero into a positive one. */
            trc_store(displacement + node, (trc_ints)trc_select(dragged, sign * least + 0, old));
            moved |= trc_movemask(dragged);
        }
        uint32_t in_slice = (uint32_t)row % (uint32_t)lattice->steps[2];
        uint32_t width = (uint32_t)lattice->steps[1];
        int index[3] = {(int)(in_slice % width), (int)(in_slice / width), layer * TRC_BRICK_SIDE};
        drag->field->moved[trc_brick_at(lattice, index)] |= (moved != 0) << axis;
    }
}
