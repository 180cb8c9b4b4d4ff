/* Splits each block into its connected parts, and then sums the tissue and the attachments of each.
 */
#include "chainmail/elastic/mesh/mesh.h"

/* An attachment is this many times as stiff as its element. A stiffer one would lock an element
 * that lies on curved bone, but one of a single node lies on whole faces. */
static const float ATTACHMENT_STIFFNESS = 40, SINGLE_NODE_STIFFNESS = 250;
/* A sliver is integrated as if it were at least this fraction of its block's side. Its far corners
 * would otherwise be too loose for single precision. */
static const float THINNEST = 0.25F;

enum { COARSE_SIDE = 8, SEVERAL_BODIES = -1 };

typedef struct queued_node {
    int16_t index[3];
} queued_node;

/* The queue ends up with the nodes of each element in turn. */
typedef struct element_flood {
    trc_mesh *mesh;
    queued_node *queue;
    size_t count;
} element_flood;

/* What a flood has found around its nodes. */
typedef struct surroundings {
    int role; /* of the one body that they touch, or 0, or SEVERAL_BODIES */
    size_t body_links, soft_links;
} surroundings;

static ptrdiff_t read_node(const trc_mesh *mesh, const queued_node *queued, int index[3])
{
    for (int axis = 0; axis < 3; axis++)
        index[axis] = queued->index[axis];
    return trc_node_at(mesh->lattice, index);
}

static surroundings flood_part(element_flood *flood, trc_box indices, const int start[3])
{
    const trc_lattice *lattice = flood->mesh->lattice;
    const ptrdiff_t steps[3] = {1, lattice->steps[1], lattice->steps[2]};
    const uint8_t *roles = flood->mesh->roles, *all_links = lattice->links;
    int32_t *element_of = flood->mesh->element_of, mark = (int32_t)flood->mesh->elements.count + 1;
    queued_node *next = flood->queue + flood->count, *end = next;
    surroundings found = {0};
    element_of[trc_node_at(lattice, start)] = mark;
    *end++ = (queued_node){{(int16_t)start[0], (int16_t)start[1], (int16_t)start[2]}};
    for (; next < end; next++) {
        const queued_node own = *next;
        ptrdiff_t node = own.index[0] + own.index[1] * steps[1] + own.index[2] * steps[2];
        int links = all_links[node];
#pragma GCC unroll 6
        for (int direction = 0; direction < TRC_DIRECTIONS; direction++) {
            int axis = direction / 2, sign = direction % 2 ? 1 : -1;
            ptrdiff_t other = node + sign * steps[axis];
            if (!(links >> direction & 1) || element_of[other] == mark)
                continue;
            if (roles[other] != TRC_ROLE_SOFT) {
                found.role =
                    found.role && found.role != roles[other] ? SEVERAL_BODIES : roles[other];
                found.body_links++;
            } else if (own.index[axis] == (sign > 0 ? indices.high[axis] - 1 : indices.low[axis])) {
                found.soft_links++;
            } else {
                element_of[other] = mark;
                *end = own;
                end++->index[axis] += sign;
            }
        }
    }
    flood->count = end - flood->queue;
    return found;
}

/* Gives the nodes from `first` in the queue to a body. */
static void absorb(element_flood *flood, size_t first, int role)
{
    trc_mesh *mesh = flood->mesh;
    for (; flood->count > first; flood->count--) {
        int index[3];
        mesh->element_of[read_node(mesh, &flood->queue[flood->count - 1], index)] = 0;
        trc_add_to_body(mesh, index, role);
    }
}

/* Makes an element of each part of a block. Marrow that lies in one bone goes with that bone
 * instead, and so does a film on a bone in a coarse block. Each would cost up to eight vertices. */
static bool split_block(element_flood *flood, const trc_block *block)
{
    trc_mesh *mesh = flood->mesh;
    trc_box indices = trc_block_indices(mesh, block);
    TRC_FOR_BOX (index, indices) {
        ptrdiff_t node = trc_node_at(mesh->lattice, index);
        if (mesh->roles[node] != TRC_ROLE_SOFT || mesh->element_of[node])
            continue;
        size_t first = flood->count;
        surroundings found = flood_part(flood, indices, index);
        trc_element element = {*block, .node = (int32_t)node,
                               .node_count = (int32_t)(flood->count - first)};
        bool is_thin = found.body_links >= (size_t)element.node_count;
        if (found.role > 0 && is_thin && (!found.soft_links || block->side >= COARSE_SIDE))
            absorb(flood, first, found.role);
        else if (!trc_list_append(&mesh->elements, &element, sizeof element))
            return false;
    }
    return true;
}

/* The element whose nodes are being summed. */
typedef struct element_sums {
    trc_mesh *mesh;
    trc_list *joins;
    int32_t number;
    size_t first_join, first_attachment;
    bool has_memory;
} element_sums;

static void add_join(element_sums *sums, int32_t upper, int axis)
{
    const trc_element_join *joins = sums->joins->items;
    for (size_t i = sums->joins->count; i-- > sums->first_join;)
        if (joins[i].upper == upper)
            return;
    sums->has_memory &=
        trc_list_append(sums->joins, &(trc_element_join){sums->number, upper, axis}, sizeof *joins);
}

/* Returns the element's attachment to `body`, which it adds if need be, or NULL if memory runs out.
 */
static trc_attachment *find_attachment(element_sums *sums, int body)
{
    trc_list *list = &sums->mesh->attachments;
    size_t i = sums->first_attachment;
    while (i < list->count && ((trc_attachment *)list->items)[i].body != body)
        i++;
    if (i == list->count)
        sums->has_memory &= trc_list_append(
            list, &(trc_attachment){.element = sums->number, .body = body}, sizeof(trc_attachment));
    return sums->has_memory ? (trc_attachment *)list->items + i : NULL;
}

/* Adds springs over the face between a node and a body. */
static void attach(element_sums *sums, const int index[3], int direction, int body, float mu)
{
    trc_attachment *attachment = find_attachment(sums, body);
    const trc_block *block = &trc_element_at(sums->mesh, sums->number)->block;
    float side = (float)block->side, link = sums->mesh->link[direction / 2], products[3][4];
    for (int axis = 0; axis < 3; axis++) {
        float within = axis == direction / 2 ? (float)(direction % 2) : 0.5F;
        float along = ((float)(index[axis] - block->low[axis]) + within) / side;
        float variance = axis == direction / 2 ? 0 : 1 / (12 * side * side);
        /* These are the means over the face of each product of the two weights along this axis. */
        products[axis][0] = (1 - along) * (1 - along) + variance;
        products[axis][1] = products[axis][2] = along * (1 - along) - variance;
        products[axis][3] = along * along + variance;
    }
    float stiffness = (block->side > 1 ? ATTACHMENT_STIFFNESS : SINGLE_NODE_STIFFNESS) * mu /
                      (side * link * link);
    for (int row = 0; attachment && row < 8; row++) {
        const float *x = products[0] + 2 * (row & 1), *y = products[1] + (row & 2),
                    *z = products[2] + 2 * (row >> 2);
#pragma GCC unroll 8
        for (int column = 0; column < 8; column++)
            attachment->matrix[row][column] +=
                stiffness * x[column & 1] * y[column >> 1 & 1] * z[column >> 2];
    }
}

static void follow_links(element_sums *sums, ptrdiff_t node, const int index[3])
{
    const trc_mesh *mesh = sums->mesh;
    const trc_lattice *lattice = mesh->lattice;
#pragma GCC unroll 6
    for (int direction = 0; direction < TRC_DIRECTIONS; direction++) {
        ptrdiff_t other = node + trc_neighbour_step(lattice, direction);
        if (!(lattice->links[node] >> direction & 1) || mesh->element_of[other] == sums->number + 1)
            continue;
        if (!mesh->element_of[other])
            attach(sums, index, direction, mesh->roles[other] - TRC_ROLE_BODY,
                   trc_node_moduli(mesh, node).mu);
        else if (direction % 2)
            add_join(sums, mesh->element_of[other] - 1, direction / 2);
    }
}

/* Shear stiffness adds up over an element's nodes. So does the compliance to pressure, because
 * tissue flows towards any lung among them. */
static void sum_element(element_sums *sums, const queued_node *nodes, trc_element *element)
{
    const trc_mesh *mesh = sums->mesh;
    int64_t offsets[3] = {0}, squares[3] = {0};
    double mu = 0, compliance = 0, count = element->node_count;
    for (const queued_node *queued = nodes; queued < nodes + element->node_count; queued++) {
        int index[3];
        ptrdiff_t node = read_node(mesh, queued, index);
        const trc_moduli moduli = trc_node_moduli(mesh, node);
        mu += moduli.mu;
        compliance += 1 / moduli.bulk;
        for (int axis = 0; axis < 3; axis++) {
            int64_t offset = index[axis] - element->block.low[axis];
            offsets[axis] += offset;
            squares[axis] += offset * offset;
        }
        follow_links(sums, node, index);
    }
    double thinnest = THINNEST * element->block.side;
    for (int axis = 0; axis < 3; axis++) {
        double mean = (double)offsets[axis] / count;
        double variance = (double)squares[axis] / count - mean * mean + 1.0 / 12;
        element->mean[axis] = (float)((mean + 0.5) / element->block.side);
        element->variance[axis] =
            (float)fmax(variance, thinnest * thinnest / 12) * mesh->link[axis] * mesh->link[axis];
    }
    element->mu = (float)mu;
    element->bulk = (float)(count * count / compliance);
}

bool trc_make_elements(trc_mesh *mesh, const trc_list *blocks, trc_list *joins, trc_arena *scratch)
{
    mesh->element_of = trc_arena_take(&mesh->arena, mesh->lattice->count, sizeof(int32_t));
    element_flood flood = {mesh, trc_arena_take(scratch, mesh->lattice->count, sizeof(queued_node)),
                           0};
    element_sums sums = {mesh, joins, .has_memory = mesh->element_of && flood.queue};
    for (size_t i = 0; sums.has_memory && i < blocks->count; i++)
        sums.has_memory = split_block(&flood, (const trc_block *)blocks->items + i);
    for (; sums.has_memory && sums.number < (int32_t)mesh->elements.count; sums.number++) {
        trc_element *element = (trc_element *)mesh->elements.items + sums.number;
        sums.first_join = joins->count;
        sums.first_attachment = mesh->attachments.count;
        sum_element(&sums, flood.queue, element);
        flood.queue += element->node_count;
    }
    return sums.has_memory;
}
