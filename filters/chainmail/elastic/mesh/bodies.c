/* Gives each node its role. The bodies are what stays still, the pieces of bone, and the soft
 * tissue in each grip. */
#include "chainmail/elastic/mesh/joints.h"

#include <stdlib.h>

enum { LEAST_FLOATING_NODES = 27 };

/* The nodes of a piece of bone or a grip, as a range of the queue. */
typedef struct node_range {
    int32_t first, count;
} node_range;

typedef struct body_search {
    trc_mesh *mesh;
    int32_t *queue;
    int32_t count;
} body_search;

static void visit(body_search *search, ptrdiff_t node, int role)
{
    search->mesh->roles[node] = (uint8_t)role;
    search->queue[search->count++] = (int32_t)node;
}

static void set_role(const body_search *search, node_range piece, int role)
{
    for (int32_t i = piece.first; i < piece.first + piece.count; i++)
        search->mesh->roles[search->queue[i]] = (uint8_t)role;
}

/* Floods the unassigned bone from `start`, and gives it `role`. If it is linked to anything that
 * stays still, it stays too. */
static node_range flood_bone(body_search *search, ptrdiff_t start, int role)
{
    const trc_lattice *lattice = search->mesh->lattice;
    const uint8_t *roles = search->mesh->roles;
    node_range piece = {search->count, 0};
    bool is_held = false;
    visit(search, start, role);
    for (int32_t next = piece.first; next < search->count; next++)
        for (int links = lattice->links[search->queue[next]] & TRC_ALL_LINKS; links;
             links &= links - 1) {
            ptrdiff_t other = trc_linked_node(lattice, search->queue[next], links);
            is_held |= roles[other] == TRC_ROLE_BODY;
            if (roles[other] == TRC_ROLE_LOOSE_BONE)
                visit(search, other, role);
        }
    piece.count = search->count - piece.first;
    if (is_held)
        set_role(search, piece, TRC_ROLE_BODY);
    return piece;
}

static bool is_in_ball(const trc_lattice *lattice, ptrdiff_t node, trc_ball ball)
{
    int index[3];
    trc_node_index_of(lattice, node, index);
    return trc_distance_to_index(lattice, lattice->stride, (double[]){index[0], index[1], index[2]},
                                 ball.centre) <= ball.radius * (1 + 1e-9);
}

static bool touches_other_body(const trc_mesh *mesh, ptrdiff_t node, int role)
{
    for (int links = mesh->lattice->links[node] & TRC_ALL_LINKS; links; links &= links - 1) {
        int other = mesh->roles[trc_linked_node(mesh->lattice, node, links)];
        if (other != TRC_ROLE_SOFT && other != role)
            return true;
    }
    return false;
}

/* Floods the soft tissue that connects to `start` within `ball`. If `bone` is given, it is set to
 * the first node of bone there that could move. Otherwise the flood leaves a layer of soft tissue
 * around other bodies, because only elements tie two bodies together. */
static node_range flood_ball(body_search *search, ptrdiff_t start, trc_ball ball, int role,
                             ptrdiff_t *bone)
{
    const trc_mesh *mesh = search->mesh;
    const trc_lattice *lattice = mesh->lattice;
    node_range piece = {search->count, 0};
    visit(search, start, role);
    for (int32_t next = piece.first; next < search->count; next++)
        for (int links = lattice->links[search->queue[next]] & TRC_ALL_LINKS; links;
             links &= links - 1) {
            ptrdiff_t other = trc_linked_node(lattice, search->queue[next], links);
            if (mesh->roles[other] == role || !is_in_ball(lattice, other, ball))
                continue;
            if (mesh->roles[other] == TRC_ROLE_SOFT &&
                (bone || !touches_other_body(mesh, other, role)))
                visit(search, other, role);
            else if (bone && !*bone && lattice->links[other] & TRC_IS_RIGID &&
                     mesh->roles[other] > TRC_ROLE_BODY)
                *bone = other;
        }
    piece.count = search->count - piece.first;
    return piece;
}

/* Undoes the last flood, whose nodes had `role` before it. */
static void forget(body_search *search, node_range flooded, int role)
{
    set_role(search, flooded, role);
    search->count = flooded.first;
}

/* Returns whether `node` is in loose bone that is linked to something still. That bone is then made
 * still too. `spare_role` is one that no node has. */
static bool is_pinned(body_search *search, ptrdiff_t node, int spare_role)
{
    if (search->mesh->roles[node] != TRC_ROLE_LOOSE_BONE)
        return false;
    node_range piece = flood_bone(search, node, spare_role);
    if (search->mesh->roles[node] == TRC_ROLE_BODY)
        return true;
    forget(search, piece, TRC_ROLE_LOOSE_BONE);
    return false;
}

/* Returns the node that a grab holds. It is bone if the ball has any that is attached to the
 * grabbed tissue and could move. A grab on marrow means the bone around it. */
static ptrdiff_t find_held_node(body_search *search, const trc_grab *grab, int role)
{
    const trc_mesh *mesh = search->mesh;
    if (mesh->roles[grab->nearest] != TRC_ROLE_SOFT)
        return grab->nearest;
    int index[3];
    trc_node_index_of(mesh->lattice, grab->nearest, index);
    trc_ball ball = grab->ball;
    ball.radius = fmax(ball.radius, trc_is_marrow(mesh->lattice, index) ? 3 * mesh->unit : 0);
    ptrdiff_t bone = 0;
    do {
        bone = 0;
        forget(search, flood_ball(search, grab->nearest, ball, role, &bone), TRC_ROLE_SOFT);
    } while (bone && is_pinned(search, bone, role));
    return bone ? bone : grab->nearest;
}

/* Sets a body's centre to the mean of its grips or else of its nodes, and finds its extent. */
static void measure_body(const body_search *search, node_range piece, int number)
{
    trc_mesh *mesh = search->mesh;
    trc_body *body = &mesh->bodies[number];
    double sums[3] = {0};
    int index[3], grips = 0;
    for (int32_t i = piece.first; i < piece.first + piece.count; i++) {
        trc_node_index_of(mesh->lattice, search->queue[i], index);
        body->indices =
            trc_box_unite(body->indices, trc_box_shift((trc_box){{0}, {1, 1, 1}}, index, 1));
        for (int axis = 0; axis < 3; axis++)
            sums[axis] += index[axis];
    }
    for (int i = 0; i < mesh->grip_count; i++)
        if (mesh->grips[i].body == number)
            body->centre += mesh->grips[i].point, grips++;
    for (int axis = 0; axis < 3; axis++)
        body->centre[axis] = grips ? body->centre[axis] / (float)grips
                                   : (float)(sums[axis] / piece.count) * mesh->link[axis];
    for (int32_t i = piece.first; i < piece.first + piece.count; i++) {
        trc_node_index_of(mesh->lattice, search->queue[i], index);
        float distance = trc_length4(trc_node_position(mesh, index) - body->centre);
        body->radius = fmaxf(body->radius, distance + 0.5F);
    }
}

static void find_grips(body_search *search, const trc_constraints *constraints, int placements,
                       node_range *pieces)
{
    trc_mesh *mesh = search->mesh;
    const trc_lattice *lattice = mesh->lattice;
    mesh->grip_count = constraints->grab_count;
    for (int i = 0; i < mesh->grip_count; i++) {
        const trc_grab *grab = &constraints->grabs[i];
        int role = TRC_ROLE_BODY + mesh->body_count;
        ptrdiff_t held = find_held_node(search, grab, role);
        /* A grip is at least a few nodes wide, since a single one would tear out at once. */
        trc_ball ball = grab->ball;
        ball.radius = fmax(ball.radius, 1.8 * mesh->unit);
        if (mesh->roles[held] == TRC_ROLE_LOOSE_BONE)
            pieces[mesh->body_count] = flood_bone(search, held, role);
        else if (mesh->roles[held] == TRC_ROLE_SOFT)
            pieces[mesh->body_count] = flood_ball(search, held, ball, role, NULL);
        mesh->body_count += mesh->roles[held] == role;
        double voxel[3];
        trc_matrix_apply(&lattice->world_to_index, grab->ball.centre, voxel);
        trc_grip *grip = &mesh->grips[i];
        for (int axis = 0; axis < 3; axis++)
            grip->point[axis] = (float)(voxel[axis] / lattice->stride[axis] + 1) * mesh->link[axis];
        grip->body = mesh->roles[held] - TRC_ROLE_BODY;
        grip->holds_turn = i >= mesh->grip_count - placements;
    }
}

/* Makes bodies of the largest pieces of bone that nothing holds. The others become soft tissue. */
static void find_floating_bone(body_search *search, node_range *pieces)
{
    trc_mesh *mesh = search->mesh;
    node_range *largest = pieces + mesh->body_count;
    int kept = 0;
    for (ptrdiff_t node = 0; node < mesh->lattice->count; node++) {
        if (mesh->roles[node] != TRC_ROLE_LOOSE_BONE)
            continue;
        node_range piece = flood_bone(search, node, TRC_ROLE_SOFT);
        if (mesh->roles[node] != TRC_ROLE_SOFT || piece.count < LEAST_FLOATING_NODES)
            continue;
        /* This is an insertion sort, whose smallest item falls into a spare slot. */
        int place = kept;
        for (; place > 0 && largest[place - 1].count < piece.count; place--)
            largest[place] = largest[place - 1];
        largest[place] = piece;
        kept += kept < TRC_MOST_FLOATING_BODIES;
    }
    for (int i = 0; i < kept; i++)
        set_role(search, largest[i], TRC_ROLE_BODY + mesh->body_count++);
}

/* Lists the nodes that are linked to `start` in `crumb`, and returns their number. Returns 0 if
 * they are too many for a crumb, or not all soft. */
static int flood_crumb(const trc_mesh *mesh, ptrdiff_t start, ptrdiff_t crumb[LEAST_FLOATING_NODES])
{
    int count = 1;
    crumb[0] = start;
    for (int next = 0; next < count; next++)
        for (int links = mesh->lattice->links[crumb[next]] & TRC_ALL_LINKS; links;
             links &= links - 1) {
            ptrdiff_t other = trc_linked_node(mesh->lattice, crumb[next], links);
            int known = 0;
            while (known < count && crumb[known] != other)
                known++;
            if (known == LEAST_FLOATING_NODES || mesh->roles[other] != TRC_ROLE_SOFT)
                return 0;
            crumb[known] = other;
            count += known == count;
        }
    return count;
}

/* A release leaves crumbs of soft tissue in the hollows of bone. Nothing holds them, so the least
 * touch would fling them away. Each goes with a body that it lies against instead. */
static void attach_crumbs(trc_mesh *mesh)
{
    const trc_lattice *lattice = mesh->lattice;
    const int downwards = trc_link_down(0) | trc_link_down(1) | trc_link_down(2);
    for (ptrdiff_t node = 0; node < lattice->count; node++) {
        /* A crumb's first node has no link to an earlier one. */
        if (mesh->roles[node] != TRC_ROLE_SOFT || lattice->links[node] & downwards)
            continue;
        ptrdiff_t crumb[LEAST_FLOATING_NODES];
        int count = flood_crumb(mesh, node, crumb), role = TRC_ROLE_SOFT;
        for (int i = 0; i < count * TRC_DIRECTIONS && role < TRC_ROLE_BODY; i++)
            role = mesh->roles[crumb[i / TRC_DIRECTIONS] +
                               trc_neighbour_step(lattice, i % TRC_DIRECTIONS)];
        for (int i = 0; role >= TRC_ROLE_BODY && i < count; i++) {
            int index[3];
            trc_node_index_of(lattice, crumb[i], index);
            trc_add_to_body(mesh, index, role);
        }
    }
}

bool trc_find_bodies(trc_mesh *mesh, const trc_constraints *constraints,
                     const trc_chainmail_setup *setup, trc_arena *scratch)
{
    const trc_lattice *lattice = mesh->lattice;
    uint8_t *restrict roles = mesh->roles = trc_arena_take(&mesh->arena, lattice->count, 1);
    body_search search = {mesh, trc_arena_take(scratch, lattice->count, sizeof(int32_t)), 0};
    if (!roles || !search.queue)
        return false;
    const uint8_t *links = lattice->links, *ids = constraints->ids;
    for (ptrdiff_t node = 0, count = lattice->count; node < count; node++) {
        uint8_t loose = links[node] & TRC_IS_RIGID ? TRC_ROLE_LOOSE_BONE : TRC_ROLE_SOFT;
        uint8_t tissue = ids[node] == TRC_PINNED ? TRC_ROLE_BODY : loose;
        roles[node] = links[node] & TRC_IS_TISSUE ? tissue : TRC_ROLE_AIR;
    }
    trc_open_joints(mesh, setup);
    node_range pieces[TRC_MOST_BODIES + 1] = {0};
    mesh->body_count = 1;
    find_grips(&search, constraints, setup->placement_count, pieces);
    find_floating_bone(&search, pieces);
    for (int body = 1; body < mesh->body_count; body++)
        measure_body(&search, pieces[body], body);
    attach_crumbs(mesh);
    return true;
}
