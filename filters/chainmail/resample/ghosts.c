#include "chainmail/resample/ghosts.h"

#include <stdatomic.h>

typedef struct ghost_search {
    const trc_embedding *embedding;
    atomic_bool *out_of_memory;
} ghost_search;

static ptrdiff_t stencil_step(const trc_lattice *lattice, int bit)
{
    int offset[3];
    trc_stencil_offset(bit, offset);
    return trc_node_at(lattice, offset);
}

/* Chooses a ghost's donors: the nearest tissue in its stencil, provided that all the tissue there
 * is linked together. */
static trc_ghost make_ghost(const trc_lattice *lattice, ptrdiff_t node)
{
    uint32_t tissue = 0, linked[3] = {0};
#pragma GCC unroll 27
    for (int bit = 0; bit < TRC_STENCIL_SIZE; bit++) {
        uint32_t links = lattice->links[node + stencil_step(lattice, bit)];
        tissue |= (links / TRC_IS_TISSUE & 1) << bit;
        for (int axis = 0; axis < 3; axis++)
            linked[axis] |= (links >> (2 * axis + 1) & 1) << bit;
    }
    uint32_t first_tissue = tissue & -tissue;
    if (trc_stencil_flood_fill(first_tissue, linked) != tissue)
        return (trc_ghost){(int32_t)node, 0};
    uint32_t at_faces = tissue & TRC_STENCIL_FACE_NEIGHBOURS,
             at_edges = tissue & TRC_STENCIL_EDGE_NEIGHBOURS;
    return (trc_ghost){(int32_t)node, at_faces ? at_faces : at_edges ? at_edges : tissue};
}

static void find_ghosts(const void *job, int number)
{
    const ghost_search *search = job;
    const trc_lattice *lattice = search->embedding->lattice;
    trc_box indices = trc_brick_indices(lattice, number);
    for (int row = 0; row < TRC_BRICK_ROWS; row++) {
        ptrdiff_t first = trc_brick_row(lattice, indices, row);
        uint8_t is_corner[TRC_BRICK_WIDTH] = {0};
        for (int corner = 0; corner < 8; corner++) {
            const uint8_t *cells = lattice->cells + first - trc_corner_step(lattice, corner);
            for (int x = 0; x < TRC_BRICK_WIDTH; x++)
                is_corner[x] |= cells[x];
        }
        for (int x = 0; x < TRC_BRICK_WIDTH; x++) {
            if (!is_corner[x] || lattice->materials[first + x])
                continue;
            trc_ghost ghost = make_ghost(lattice, first + x);
            if (!trc_list_append(&search->embedding->bricks[number].ghosts, &ghost, sizeof ghost))
                *search->out_of_memory = true;
        }
    }
}

static void mark_bridges(const trc_embedding *embedding)
{
    for (int number = 0; number < embedding->brick_count; number++) {
        const trc_list *list = &embedding->bricks[number].ghosts;
        const trc_ghost *ghosts = list->items;
        for (size_t i = 0; i < list->count; i++)
            if (!ghosts[i].donors)
                trc_mark_cut_cells(embedding->lattice, ghosts[i].node, TRC_ALL_AROUND);
    }
}

bool trc_find_ghosts(const trc_embedding *embedding)
{
    atomic_bool out_of_memory = false;
    ghost_search search = {embedding, &out_of_memory};
    trc_for_each(embedding->brick_count, find_ghosts, &search, (trc_progress){0}, NULL);
    mark_bridges(embedding);
    return !out_of_memory;
}

static void move_ghost(const trc_displacement_field *field, trc_ghost ghost, const ptrdiff_t *steps,
                       int axes)
{
    for (int axis = 0; axis < 3; axis++) {
        if (!(axes >> axis & 1))
            continue;
        float *displacement = field->displacement[axis] + ghost.node, sum = 0, count = 0;
        for (uint32_t donors = ghost.donors; donors; donors &= donors - 1) {
            sum += displacement[steps[__builtin_ctz(donors)]];
            count++;
        }
        *displacement = ghost.donors ? sum / count : 0;
    }
}

/* Moves a ghost beside tissue that may have turned. The mean of its donors would put it on the side
 * where it was at rest, which may now be inside the tissue. */
static void turn_ghost(const trc_displacement_field *field, trc_ghost ghost, const ptrdiff_t *steps)
{
    float sums[3] = {0}, count = (float)__builtin_popcount(ghost.donors);
    for (uint32_t donors = ghost.donors; donors; donors &= donors - 1) {
        ptrdiff_t donor = ghost.node + steps[__builtin_ctz(donors)];
        if (!trc_may_move(field, donor))
            continue;
        int offset[3];
        float slopes[3][3];
        trc_stencil_offset(__builtin_ctz(donors), offset);
        trc_displacement_slopes(field, donor, slopes);
        for (int axis = 0; axis < 3; axis++)
            sums[axis] += field->displacement[axis][donor] - slopes[axis][0] * (float)offset[0] -
                          slopes[axis][1] * (float)offset[1] - slopes[axis][2] * (float)offset[2];
    }
    for (int axis = 0; axis < 3; axis++)
        field->displacement[axis][ghost.node] = ghost.donors ? sums[axis] / count : 0;
}

static void move_layer(const void *job, int layer)
{
    const trc_embedding_job *moving = job;
    const trc_displacement_field *field = moving->field;
    ptrdiff_t steps[TRC_STENCIL_SIZE];
    for (int bit = 0; bit < TRC_STENCIL_SIZE; bit++)
        steps[bit] = stencil_step(field->lattice, bit);
    int each = field->lattice->bricks[0] * field->lattice->bricks[1];
    for (int brick = layer * each; brick < (layer + 1) * each; brick++) {
        const trc_list *ghosts = &moving->embedding->bricks[brick].ghosts;
        int axes = field->near_motion[brick] & TRC_ALL_AXES;
        for (size_t i = 0; axes && i < ghosts->count; i++)
            if (field->slopes)
                turn_ghost(field, ((const trc_ghost *)ghosts->items)[i], steps);
            else
                move_ghost(field, ((const trc_ghost *)ghosts->items)[i], steps, axes);
        field->ghosts_moved[brick] |= ghosts->count ? axes : 0;
    }
}

void trc_move_ghosts(const trc_embedding_job *moving)
{
    trc_for_each(moving->embedding->lattice->bricks[2], move_layer, moving, (trc_progress){0},
                 NULL);
}
