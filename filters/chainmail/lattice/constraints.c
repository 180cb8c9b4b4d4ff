#include "chainmail/lattice/constraints.h"

#include "chainmail/lattice/deep_tissue.h"

#include <math.h>
#include <string.h>

static trc_status no_memory(trc_error *error)
{
    return trc_fail(error, TRC_NO_MEMORY, "Not enough memory for held tissue. Raise NodeStride.");
}

static bool hold(trc_list *nodes, ptrdiff_t node, uint8_t *holders, int holder)
{
    if (!trc_list_append(nodes, &(int32_t){(int32_t)node}, sizeof(int32_t)))
        return false;
    holders[node] = (uint8_t)holder;
    return true;
}

static void set_holder(const trc_list *nodes, size_t first, size_t end, uint8_t *holders,
                       int holder)
{
    for (size_t i = first; i < end; i++)
        holders[((const int32_t *)nodes->items)[i]] = (uint8_t)holder;
}

/* Pins the rigid piece around `start`, and appends it to `nodes`. */
static bool pin_piece(const trc_lattice *lattice, ptrdiff_t start, uint8_t *holders,
                      trc_list *nodes)
{
    size_t next = nodes->count;
    bool fits = hold(nodes, start, holders, TRC_PINNED);
    for (; fits && next < nodes->count; next++) {
        ptrdiff_t node = ((const int32_t *)nodes->items)[next];
        for (int direction = 0; direction < TRC_DIRECTIONS; direction++) {
            ptrdiff_t other = node + trc_step(lattice, direction);
            if (lattice->links[node] >> direction & lattice->links[other] / TRC_IS_RIGID &
                !holders[other])
                fits &= hold(nodes, other, holders, TRC_PINNED);
        }
    }
    return fits;
}

static bool pin_largest_piece(const trc_lattice *lattice, uint8_t *holders, bool *found)
{
    trc_list nodes = {0};
    size_t first = 0, end = 0;
    bool fits = true;
    for (ptrdiff_t node = 0; fits && node < lattice->count; node++)
        if (lattice->links[node] & TRC_IS_RIGID && !holders[node]) {
            size_t before = nodes.count;
            fits = pin_piece(lattice, node, holders, &nodes);
            if (nodes.count - before > end - first) {
                first = before;
                end = nodes.count;
            }
        }
    *found = end > first;
    set_holder(&nodes, 0, first, holders, TRC_FREE);
    set_holder(&nodes, end, nodes.count, holders, TRC_FREE);
    trc_list_free(&nodes);
    return fits;
}

static double distance_to_node(const trc_lattice *lattice, const int place[3], trc_ball ball)
{
    return trc_distance_to(lattice, lattice->stride, (double[]){place[0], place[1], place[2]},
                           ball.centre);
}

/* How far from `ball`'s centre tissue still counts as being there. */
static double search_radius(const trc_lattice *lattice, trc_ball ball)
{
    double longest = 0;
    for (int axis = 0; axis < 3; axis++)
        longest = fmax(longest, trc_link_length(lattice, axis));
    return ball.radius + 4 * longest;
}

/* Negative if there is none. */
static ptrdiff_t nearest_tissue(const trc_lattice *lattice, trc_ball ball)
{
    ball.radius = search_radius(lattice, ball);
    trc_box box = trc_ball_places(lattice, lattice->stride, ball, trc_real_places(lattice));
    ptrdiff_t nearest = -1;
    TRC_FOR_BOX (place, box) {
        ptrdiff_t node = trc_node_at(lattice, place);
        double distance = lattice->kinds[node] ? distance_to_node(lattice, place, ball) : INFINITY;
        if (distance < ball.radius) {
            ball.radius = distance;
            nearest = node;
        }
    }
    return nearest;
}

static bool hold_ball(const trc_lattice *lattice, trc_ball ball, ptrdiff_t nearest,
                      uint8_t *holders, int holder, trc_list *nodes)
{
    bool fits = holders[nearest] || hold(nodes, nearest, holders, holder);
    trc_box box = trc_ball_places(lattice, lattice->stride, ball, trc_real_places(lattice));
    TRC_FOR_BOX (place, box) {
        ptrdiff_t node = trc_node_at(lattice, place);
        if (fits && lattice->kinds[node] && !holders[node] &&
            distance_to_node(lattice, place, ball) <= ball.radius * (1 + 1e-12))
            fits = hold(nodes, node, holders, holder);
    }
    return fits;
}

trc_status trc_hold_pins(const trc_lattice *lattice, const trc_chainmail_setup *setup,
                         uint8_t *holders, bool *by_depth, trc_error *error)
{
    memset(holders, TRC_FREE, lattice->count);
    bool anchored = setup->anchor == TRC_ANCHOR_NONE;
    bool fits = anchored || pin_largest_piece(lattice, holders, &anchored);
    *by_depth = fits && !anchored && lattice->table.is_preset;
    if (*by_depth)
        fits = trc_mark_deepest(lattice, setup->pulls, setup->pull_count, holders, TRC_PINNED);
    trc_list nodes = {0};
    for (int pin = 0; fits && pin < setup->pin_count; pin++) {
        ptrdiff_t nearest = nearest_tissue(lattice, setup->pins[pin]);
        if (nearest >= 0)
            fits = hold_ball(lattice, setup->pins[pin], nearest, holders, TRC_PINNED, &nodes);
    }
    trc_list_free(&nodes);
    return fits ? TRC_OK : no_memory(error);
}

trc_status trc_grab_take(trc_grab *grab, int pull, const trc_lattice *lattice, uint8_t *holders,
                         trc_error *error)
{
    const double *at = grab->ball.centre;
    grab->nearest = nearest_tissue(lattice, grab->ball);
    if (grab->nearest < 0)
        return trc_fail(error, TRC_INVALID,
                        "Pull %d grabs at (%g, %g, %g), and there is no tissue within %g of that. "
                        "Grab on the tissue; values below %g are air%s.",
                        pull + 1, at[0], at[1], at[2], search_radius(lattice, grab->ball),
                        lattice->lowest[1],
                        lattice->table.kind_beside_bone ? ", and so is the table" : "");
    if (holders[grab->nearest] ||
        hold_ball(lattice, grab->ball, grab->nearest, holders, TRC_FIRST_PULL + pull, &grab->nodes))
        return TRC_OK;
    trc_grab_let_go(grab, holders);
    return no_memory(error);
}

void trc_grab_let_go(trc_grab *grab, uint8_t *holders)
{
    set_holder(&grab->nodes, 0, grab->nodes.count, holders, TRC_FREE);
    trc_list_free(&grab->nodes);
}
