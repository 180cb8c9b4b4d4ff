/* What a pull does to the nodes that its timestamps reach. */
#include "chainmail/displacement/lanes.h"

#include <math.h>

TRC_INLINE trc_mask held_earlier(const trc_drag *drag, ptrdiff_t node)
{
    trc_floats holders = trc_load_holders(drag->motion, node);
    return trc_less(trc_splat(TRC_FREE), holders) &
           trc_less(holders, trc_splat((float)drag->holder));
}

/* The first node of the next reached row of a brick, from `node` on; `end` if there is none. */
static ptrdiff_t next_reached(const trc_drag *drag, ptrdiff_t node, ptrdiff_t end)
{
    const uint8_t *reached = drag->stamps->reached, *next = reached + node / TRC_BRICK_WIDTH;
    if (node < end && !*next)
        next = memchr(next, true, (end - node) / TRC_BRICK_WIDTH);
    return next ? (next - reached) * TRC_BRICK_WIDTH : end;
}

void TRC_KERNEL(trc_measure_room)(const void *job, int layer)
{
    const trc_drag *drag = job;
    const float *along = drag->motion->along[drag->direction / 2];
    float sign = drag->direction % 2 ? 1 : -1;
    ptrdiff_t each = TRC_BRICK_SIDE * drag->motion->lattice->steps[2], end = (layer + 1) * each;
    trc_floats room = trc_splat(INFINITY);
    for (ptrdiff_t row = next_reached(drag, layer * each, end); row < end;
         row = next_reached(drag, row + TRC_BRICK_WIDTH, end))
        for (ptrdiff_t node = row; node < row + TRC_BRICK_WIDTH; node += TRC_LANES) {
            trc_mask held = held_earlier(drag, node);
            if (!trc_any(held))
                continue;
            trc_floats allowed = sign * trc_load(along + node) + trc_load_times(drag->stamps, node);
            room = trc_select(held, trc_min(allowed, room), room);
        }
    drag->room[layer] = trc_least(room);
}

void TRC_KERNEL(trc_drag_layer)(const void *job, int layer)
{
    const trc_drag *drag = job;
    const trc_lattice *lattice = drag->motion->lattice;
    int axis = drag->direction / 2;
    float *along = drag->motion->along[axis], sign = drag->direction % 2 ? 1 : -1;
    ptrdiff_t each = TRC_BRICK_SIDE * lattice->steps[2], end = (layer + 1) * each;
    for (ptrdiff_t row = next_reached(drag, layer * each, end); row < end;
         row = next_reached(drag, row + TRC_BRICK_WIDTH, end)) {
        uint32_t moved = 0;
        for (ptrdiff_t node = row; node < row + TRC_BRICK_WIDTH; node += TRC_LANES) {
            trc_floats old = trc_load(along + node);
            trc_floats least = drag->move - trc_load_times(drag->stamps, node);
            trc_mask dragged = trc_less(sign * old, least) & ~held_earlier(drag, node);
            trc_store(along + node, (trc_ints)trc_select(dragged, sign * least + 0, old));
            moved |= trc_bits(dragged);
        }
        uint32_t in_slice = (uint32_t)row % (uint32_t)lattice->steps[2];
        uint32_t width = (uint32_t)lattice->steps[1];
        int place[3] = {(int)(in_slice % width), (int)(in_slice / width), layer * TRC_BRICK_SIDE};
        drag->motion->moved[trc_brick_at(lattice, place)] |= (moved != 0) << axis;
    }
}
