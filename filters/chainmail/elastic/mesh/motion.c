#include "chainmail/elastic/mesh/motion.h"

/* Returns where `position` lies in a block, from 0 to 1 along each axis. Sets `scale` to one over
 * the block's sides. */
static trc_float4 locate(const trc_mesh *mesh, const trc_block *block, trc_float4 position,
                         trc_float4 *scale)
{
    *scale = 1 / (mesh->link * (float)block->side + (trc_float4){0, 0, 0, 1});
    return (position - trc_corner_position(mesh, block, 0)) * *scale;
}

trc_material_point trc_embed_point(const trc_mesh *mesh, int32_t owner, trc_float4 position)
{
    trc_material_point point = {.weights = {1}};
    if (owner < mesh->body_count) {
        for (int i = 0; i < 8; i++)
            point.vertices[i] = trc_body_vertex(mesh, owner) + i % TRC_BODY_VERTICES;
        for (int axis = 0; axis < 3; axis++)
            point.weights[axis + 1] = position[axis] - mesh->bodies[owner].centre[axis];
        return point;
    }
    const trc_element *element = trc_element_at(mesh, owner - mesh->body_count);
    trc_float4 scale, within = locate(mesh, &element->block, position, &scale);
    memcpy(point.vertices, element->vertices, sizeof point.vertices);
    trc_trilinear_weights((float[]){within[0], within[1], within[2]}, point.weights);
    return point;
}

trc_float4 trc_motion_at(const trc_mesh *mesh, const trc_float4 *state, int32_t owner,
                         trc_float4 position, trc_float4x3 *gradient)
{
    if (owner < mesh->body_count) {
        const trc_float4 *pose = state + trc_body_vertex(mesh, owner);
        *gradient = (trc_float4x3){{pose[1], pose[2], pose[3]}};
        return pose[0] + trc_apply4(gradient, position - mesh->bodies[owner].centre);
    }
    const trc_element *element = trc_element_at(mesh, owner - mesh->body_count);
    trc_float4 scale, within = locate(mesh, &element->block, position, &scale);
    /* This interpolates along each axis in turn. Term t then has the derivative along each axis
     * whose bit is set in t. */
    trc_float4 terms[8];
    for (int corner = 0; corner < 8; corner++)
        terms[corner] = state[element->vertices[corner]];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
#pragma GCC unroll 8
        for (int low = 0; low < 8; low++)
            if (!(low >> axis & 1)) {
                trc_float4 change = terms[low | 1 << axis] - terms[low];
                terms[low] += change * within[axis];
                terms[low | 1 << axis] = change * scale[axis];
            }
    *gradient = (trc_float4x3){{terms[1], terms[2], terms[4]}};
    return terms[0];
}

void trc_bound_moves(const trc_mesh *mesh, const trc_float4 *state, float *moves)
{
    for (int body = 0; body < mesh->body_count; body++) {
        const trc_float4 *pose = state + trc_body_vertex(mesh, body);
        float squares = 0;
        for (int axis = 1; axis <= 3; axis++)
            squares += trc_dot4(pose[axis], pose[axis]);
        *moves++ = trc_length4(pose[0]) + sqrtf(squares / 2) * mesh->bodies[body].radius;
    }
    for (size_t number = 0; number < mesh->elements.count; number++) {
        float most = 0;
        for (int corner = 0; corner < 8; corner++) {
            trc_float4 move = state[trc_element_at(mesh, (ptrdiff_t)number)->vertices[corner]];
            most = trc_dot4(move, move) > most ? trc_dot4(move, move) : most;
        }
        *moves++ = sqrtf(most);
    }
}

void trc_follow_masters(const trc_mesh *mesh, trc_float4 *state)
{
    const trc_hanging_vertex *hanging = mesh->hanging;
    for (int vertex = trc_body_vertex(mesh, mesh->body_count); vertex < mesh->vertex_count;
         vertex++, hanging++) {
        trc_float4 sum = {0};
        for (int i = 0; i < 4; i++)
            sum += hanging->weights[i] * state[hanging->masters[i]];
        state[vertex] = sum;
    }
}

void trc_load_masters(const trc_mesh *mesh, trc_float4 *forces)
{
    int first = trc_body_vertex(mesh, mesh->body_count);
    for (int vertex = mesh->vertex_count - 1; vertex >= first; vertex--) {
        const trc_hanging_vertex *hanging = &mesh->hanging[vertex - first];
        for (int i = 0; i < 4; i++)
            forces[hanging->masters[i]] += hanging->weights[i] * forces[vertex];
    }
}

/* Returns a node of `owner` near a corner of `indices`, or else `fallback`. It searches the
 * diagonal from that corner. */
static ptrdiff_t node_near_corner(const trc_mesh *mesh, int32_t owner, trc_box indices, int corner,
                                  ptrdiff_t fallback)
{
    for (int step = 0;; step++) {
        int index[3];
        for (int axis = 0; axis < 3; axis++)
            index[axis] =
                corner >> axis & 1 ? indices.high[axis] - 1 - step : indices.low[axis] + step;
        if (!trc_box_holds(indices, index))
            return fallback;
        ptrdiff_t node = trc_node_at(mesh->lattice, index);
        if (mesh->roles[node] && trc_owner_of(mesh, node) == owner)
            return node;
    }
}

/* Returns the node of a body that is nearest to its centre. */
static ptrdiff_t central_node(const trc_mesh *mesh, int body)
{
    ptrdiff_t nearest = 0;
    float least = INFINITY;
    TRC_FOR_BOX (index, mesh->bodies[body].indices) {
        ptrdiff_t node = trc_node_at(mesh->lattice, index);
        if (mesh->roles[node] != TRC_ROLE_BODY + body)
            continue;
        float distance = trc_length4(trc_node_position(mesh, index) - mesh->bodies[body].centre);
        if (distance < least)
            least = distance, nearest = node;
    }
    return nearest;
}

void trc_transfer_state(const trc_mesh *old, const trc_float4 *old_state, const trc_mesh *mesh,
                        trc_float4 *state)
{
    trc_float4x3 gradient;
    for (int number = 0; number < (int)mesh->elements.count; number++) {
        const trc_element *element = trc_element_at(mesh, number);
        trc_box indices = trc_block_indices(mesh, &element->block);
        for (int corner = 0; corner < 8; corner++) {
            ptrdiff_t node =
                node_near_corner(mesh, mesh->body_count + number, indices, corner, element->node);
            state[element->vertices[corner]] =
                trc_motion_at(old, old_state, trc_owner_of(old, node),
                              trc_corner_position(mesh, &element->block, corner), &gradient);
        }
    }
    for (int body = 1; body < mesh->body_count; body++) {
        trc_float4 *pose = state + trc_body_vertex(mesh, body);
        pose[0] = trc_motion_at(old, old_state, trc_owner_of(old, central_node(mesh, body)),
                                mesh->bodies[body].centre, &gradient);
        memcpy(pose + 1, gradient.columns, sizeof gradient.columns);
    }
}
