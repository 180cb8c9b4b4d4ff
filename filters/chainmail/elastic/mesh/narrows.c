#include "chainmail/elastic/mesh/narrows.h"

enum { LARGEST_SIDE = 2, SEVERAL = UINT8_MAX };

/* Unites two marks. A mark is 0 for no body, the role of one, or SEVERAL. */
static int unite(int a, int b)
{
    return !a || a == b ? b : b ? SEVERAL : a;
}

/* Returns whether a cell is whole tissue that touches several bodies. `marks` has one for each
 * element. */
static bool is_narrow(const trc_mesh *mesh, const uint8_t *marks, ptrdiff_t cell)
{
    const trc_lattice *lattice = mesh->lattice;
    int mark = 0;
    for (int corner = 0; corner < 8; corner++) {
        ptrdiff_t node = cell + trc_corner_step(lattice, corner);
        for (int axis = 0; axis < 3; axis++)
            if (!(corner >> axis & 1) && !(lattice->links[node] & trc_link_up(axis)))
                return false;
        mark = unite(mark, mesh->roles[node] == TRC_ROLE_SOFT ? marks[mesh->element_of[node] - 1]
                                                              : mesh->roles[node]);
    }
    return mark == SEVERAL;
}

bool trc_find_narrows(trc_mesh *mesh, trc_arena *scratch)
{
    uint8_t *marks = trc_arena_take(scratch, mesh->elements.count, 1);
    bool *is_tested = trc_arena_take(scratch, mesh->lattice->count, sizeof(bool));
    const trc_attachment *attachments = mesh->attachments.items;
    bool has_memory = !scratch->failed;
    for (size_t i = 0; has_memory && i < mesh->attachments.count; i++)
        if (trc_element_at(mesh, attachments[i].element)->block.side <= LARGEST_SIDE)
            marks[attachments[i].element] =
                (uint8_t)unite(marks[attachments[i].element], TRC_ROLE_BODY + attachments[i].body);
    for (size_t number = 0; has_memory && number < mesh->elements.count; number++) {
        trc_box cells = trc_box_grow(
            trc_block_indices(mesh, &trc_element_at(mesh, (ptrdiff_t)number)->block), 1);
        cells = marks[number] ? trc_box_intersect(cells, trc_real_indices(mesh->lattice))
                              : (trc_box){0};
        TRC_FOR_BOX (index, cells) {
            ptrdiff_t cell = trc_node_at(mesh->lattice, index);
            if (!is_tested[cell] && is_narrow(mesh, marks, cell))
                has_memory &= trc_list_append(&mesh->narrows, index, sizeof index);
            is_tested[cell] = true;
        }
    }
    return has_memory;
}

float trc_tightest_narrow(const trc_mesh *mesh, const trc_float4 *state)
{
    float least = 1;
    for (size_t i = 0; i < mesh->narrows.count; i++) {
        const int *cell = ((const int(*)[3])mesh->narrows.items)[i];
        trc_float4 edges[3] = {0};
        for (int corner = 0; corner < 8; corner++) {
            const int index[3] = {cell[0] + (corner & 1), cell[1] + (corner >> 1 & 1),
                                  cell[2] + (corner >> 2)};
            trc_float4x3 gradient;
            trc_float4 move =
                trc_motion_at(mesh, state, trc_owner_of(mesh, trc_node_at(mesh->lattice, index)),
                              trc_node_position(mesh, index), &gradient);
            for (int axis = 0; axis < 3; axis++)
                edges[axis] += corner >> axis & 1 ? move : -move;
        }
        for (int axis = 0; axis < 3; axis++)
            edges[axis] = trc_unit4(axis) + edges[axis] / (4 * mesh->link[axis]);
        least = fminf(least, trc_dot4(edges[0], trc_cross4(edges[1], edges[2])));
    }
    return least;
}
