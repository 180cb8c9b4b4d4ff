#include "chainmail/lattice/constraints.h"

#include "chainmail/lattice/deep_tissue.h"

#include <math.h>
#include <string.h>

static trc_status no_memory(trc_error *error)
{
    return trc_fail(error, TRC_NO_MEMORY, "Not enough memory for held tissue. Raise NodeStride.");
}

/* Gives `node` a constraint and appends it to `nodes`. Returns false if memory runs out. */
static bool constrain(trc_list *nodes, ptrdiff_t node, uint8_t *constraint_ids, int constraint_id)
{
    if (!trc_list_append(nodes, &(int32_t){(int32_t)node}, sizeof(int32_t)))
        return false;
    constraint_ids[node] = (uint8_t)constraint_id;
    return true;
}

static void set_constraint_id(const trc_list *nodes, size_t first, size_t end,
                              uint8_t *constraint_ids, int constraint_id)
{
    for (size_t i = first; i < end; i++)
        constraint_ids[((const int32_t *)nodes->items)[i]] = (uint8_t)constraint_id;
}

/* Pins the rigid nodes that are connected to `start`, by a flood fill, and appends them to `nodes`.
 * Returns false if memory runs out. */
static bool pin_component(const trc_lattice *lattice, ptrdiff_t start, uint8_t *constraint_ids,
                          trc_list *nodes)
{
    size_t next = nodes->count;
    bool has_memory = constrain(nodes, start, constraint_ids, TRC_PINNED);
    for (; has_memory && next < nodes->count; next++) {
        ptrdiff_t node = ((const int32_t *)nodes->items)[next];
        for (int direction = 0; direction < TRC_DIRECTIONS; direction++) {
            ptrdiff_t other = node + trc_neighbour_step(lattice, direction);
            bool is_linked = lattice->links[node] >> direction & 1;
            bool is_rigid = lattice->links[other] & TRC_IS_RIGID;
            if (is_linked & is_rigid & !constraint_ids[other])
                has_memory &= constrain(nodes, other, constraint_ids, TRC_PINNED);
        }
    }
    return has_memory;
}

/* Pins every rigid component, and then frees all but the largest. Sets `found` if there is any.
 * Returns false if memory runs out. */
static bool pin_largest_component(const trc_lattice *lattice, uint8_t *constraint_ids, bool *found)
{
    trc_list nodes = {0};
    size_t first = 0, end = 0;
    bool has_memory = true;
    for (ptrdiff_t node = 0; has_memory && node < lattice->count; node++)
        if (lattice->links[node] & TRC_IS_RIGID && !constraint_ids[node]) {
            size_t before = nodes.count;
            has_memory = pin_component(lattice, node, constraint_ids, &nodes);
            if (nodes.count - before > end - first) {
                first = before;
                end = nodes.count;
            }
        }
    *found = end > first;
    set_constraint_id(&nodes, 0, first, constraint_ids, TRC_FREE);
    set_constraint_id(&nodes, end, nodes.count, constraint_ids, TRC_FREE);
    trc_list_free(&nodes);
    return has_memory;
}

static double distance_to_node(const trc_lattice *lattice, const int index[3], trc_ball ball)
{
    return trc_distance_to_index(lattice, lattice->stride, (double[]){index[0], index[1], index[2]},
                                 ball.centre);
}

/* Returns how far from the centre of `ball` to look for tissue, so that a click just off the skin
 * still finds some. */
static double search_radius(const trc_lattice *lattice, trc_ball ball)
{
    double longest = 0;
    for (int axis = 0; axis < 3; axis++)
        longest = fmax(longest, trc_link_length(lattice, axis));
    return ball.radius + 4 * longest;
}

/* Returns the node of tissue that is nearest to the centre of `ball`, or -1 if none is within the
 * search radius. */
static ptrdiff_t nearest_tissue(const trc_lattice *lattice, trc_ball ball)
{
    ball.radius = search_radius(lattice, ball);
    trc_box box = trc_ball_indices(lattice, lattice->stride, ball, trc_real_indices(lattice));
    ptrdiff_t nearest = -1;
    TRC_FOR_BOX (index, box) {
        ptrdiff_t node = trc_node_at(lattice, index);
        double distance =
            lattice->materials[node] ? distance_to_node(lattice, index, ball) : INFINITY;
        if (distance < ball.radius) {
            ball.radius = distance;
            nearest = node;
        }
    }
    return nearest;
}

/* Constrains the node `nearest` and the tissue in `ball`, where they are still free. Returns false
 * if memory runs out. */
static bool constrain_ball(const trc_lattice *lattice, trc_ball ball, ptrdiff_t nearest,
                           uint8_t *constraint_ids, int constraint_id, trc_list *nodes)
{
    bool has_memory =
        constraint_ids[nearest] || constrain(nodes, nearest, constraint_ids, constraint_id);
    trc_box box = trc_ball_indices(lattice, lattice->stride, ball, trc_real_indices(lattice));
    TRC_FOR_BOX (index, box) {
        ptrdiff_t node = trc_node_at(lattice, index);
        if (has_memory && lattice->materials[node] && !constraint_ids[node] &&
            distance_to_node(lattice, index, ball) <= ball.radius * (1 + 1e-12))
            has_memory = constrain(nodes, node, constraint_ids, constraint_id);
    }
    return has_memory;
}

static trc_status pin_nodes(const trc_lattice *lattice, const trc_chainmail_setup *setup,
                            uint8_t *constraint_ids, bool *by_depth, trc_error *error)
{
    memset(constraint_ids, TRC_FREE, lattice->count);
    bool anchored = setup->anchor == TRC_ANCHOR_NONE;
    bool has_memory = anchored || pin_largest_component(lattice, constraint_ids, &anchored);
    *by_depth = has_memory && !anchored && lattice->table.is_preset;
    if (*by_depth)
        has_memory =
            trc_mark_deepest(lattice, setup->pulls, setup->pull_count, constraint_ids, TRC_PINNED);
    trc_list nodes = {0};
    for (int pin = 0; has_memory && pin < setup->pin_count; pin++) {
        ptrdiff_t nearest = nearest_tissue(lattice, setup->pins[pin]);
        if (nearest >= 0)
            has_memory = constrain_ball(lattice, setup->pins[pin], nearest, constraint_ids,
                                        TRC_PINNED, &nodes);
    }
    trc_list_free(&nodes);
    return has_memory ? TRC_OK : no_memory(error);
}

static void let_go(trc_grab *grab, uint8_t *constraint_ids)
{
    set_constraint_id(&grab->nodes, 0, grab->nodes.count, constraint_ids, TRC_FREE);
    trc_list_free(&grab->nodes);
}

static trc_status take_grab(trc_grab *grab, int pull, const trc_chainmail_setup *setup,
                            const trc_lattice *lattice, uint8_t *constraint_ids, trc_error *error)
{
    const double *at = grab->ball.centre;
    grab->nearest = nearest_tissue(lattice, grab->ball);
    int pulls =
        setup->pull_count - (setup->model == TRC_MODEL_ELASTIC ? setup->placement_count : 0);
    if (grab->nearest < 0)
        return trc_fail(error, TRC_INVALID,
                        "%s %d grabs at (%g, %g, %g), and there is no tissue within %g of that. "
                        "Grab on the tissue; values below %g are air%s.",
                        pull < pulls ? "Pull" : "Placement",
                        (pull < pulls ? pull : pull - pulls) + 1, at[0], at[1], at[2],
                        search_radius(lattice, grab->ball), lattice->lowest[1],
                        lattice->table.material_beside_bone ? ", and so is the table" : "");
    if (constraint_ids[grab->nearest] ||
        constrain_ball(lattice, grab->ball, grab->nearest, constraint_ids, TRC_FIRST_PULL + pull,
                       &grab->nodes))
        return TRC_OK;
    let_go(grab, constraint_ids);
    return no_memory(error);
}

static void let_go_from(trc_constraints *constraints, int first)
{
    while (constraints->grab_count > first)
        let_go(&constraints->grabs[--constraints->grab_count], constraints->ids);
}

trc_status trc_constraints_reset(trc_constraints *constraints, const trc_lattice *lattice,
                                 trc_error *error)
{
    let_go_from(constraints, 0);
    void *ids = NULL;
    TRC_TRY(trc_node_arrays(lattice, &constraints->memory, 1, 1, &ids, error));
    constraints->lattice = lattice;
    constraints->ids = ids;
    return TRC_OK;
}

bool trc_constraints_pins_match(const trc_constraints *constraints,
                                const trc_chainmail_setup *setup)
{
    bool same_grabs = constraints->anchor_grab_count == setup->pull_count;
    for (int pull = 0; same_grabs && pull < setup->pull_count; pull++)
        same_grabs =
            trc_same_ball(constraints->anchor_grabs[pull], trc_grab_ball(&setup->pulls[pull]));
    return constraints->anchor == setup->anchor &&
           (same_grabs || !constraints->anchored_by_depth) &&
           trc_list_equals(&constraints->pins, setup->pins, setup->pin_count, sizeof(trc_ball));
}

trc_status trc_constraints_pin(trc_constraints *constraints, const trc_chainmail_setup *setup,
                               trc_error *error)
{
    let_go_from(constraints, 0);
    constraints->anchor = setup->anchor;
    if (!trc_list_assign(&constraints->pins, setup->pins, setup->pin_count, sizeof(trc_ball)))
        return trc_fail(error, TRC_NO_MEMORY, "Not enough memory for the pins.");
    constraints->anchor_grab_count = setup->pull_count;
    for (int pull = 0; pull < setup->pull_count; pull++)
        constraints->anchor_grabs[pull] = trc_grab_ball(&setup->pulls[pull]);
    return pin_nodes(constraints->lattice, setup, constraints->ids, &constraints->anchored_by_depth,
                     error);
}

int trc_count_unchanged_grabs(const trc_constraints *constraints, const trc_chainmail_setup *setup)
{
    int pull = 0;
    while (pull < constraints->grab_count && pull < setup->pull_count &&
           trc_same_ball(constraints->grabs[pull].ball, trc_grab_ball(&setup->pulls[pull])))
        pull++;
    return pull;
}

trc_status trc_constraints_grab(trc_constraints *constraints, const trc_chainmail_setup *setup,
                                trc_error *error)
{
    let_go_from(constraints, trc_count_unchanged_grabs(constraints, setup));
    for (int pull = constraints->grab_count; pull < setup->pull_count; pull++) {
        trc_grab *grab = &constraints->grabs[pull];
        grab->ball = trc_grab_ball(&setup->pulls[pull]);
        TRC_TRY(take_grab(grab, pull, setup, constraints->lattice, constraints->ids, error));
        constraints->grab_count++;
    }
    return TRC_OK;
}

void trc_constraints_free(trc_constraints *constraints)
{
    let_go_from(constraints, 0);
    trc_list_free(&constraints->pins);
    trc_buffer_free(&constraints->memory);
}
