#include "chainmail/resample/embed.h"

#include "chainmail/resample/ghosts.h"
#include "chainmail/resample/subcells.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct building {
    const trc_embedding *embedding;
    atomic_bool *out_of_memory;
} building;

static void bound_cut_cells(const void *job, int number)
{
    const trc_embedding *embedding = job;
    trc_box indices = trc_brick_indices(embedding->lattice, number);
    TRC_FOR_BOX (at, indices)
        if (embedding->lattice->cells[trc_node_at(embedding->lattice, at)] == TRC_CELL_CUT)
            embedding->bricks[number].cut_cells =
                trc_box_unite(embedding->bricks[number].cut_cells,
                              (trc_box){{at[0], at[1], at[2]}, {at[0] + 1, at[1] + 1, at[2] + 1}});
}

/* Lists a blade in each brick that has cut cells near it. Returns false if memory runs out. */
static bool bin_blade(const trc_embedding *embedding, int32_t number)
{
    const trc_lattice *lattice = embedding->lattice;
    const trc_blade *blade = (const trc_blade *)embedding->cuts->blades.items + number;
    trc_box near = trc_blade_indices(blade, lattice->stride, trc_real_indices(lattice));
    if (trc_box_is_empty(near))
        return true;
    trc_box bricks = near = trc_box_grow(near, 2);
    for (int axis = 0; axis < 3; axis++) {
        int side = axis ? TRC_BRICK_SIDE : TRC_BRICK_WIDTH;
        bricks.low[axis] /= side;
        bricks.high[axis] = bricks.high[axis] / side + 1;
    }
    trc_box all = trc_box_of_size(lattice->bricks);
    bricks = trc_box_intersect(bricks, all);
    TRC_FOR_BOX (at, bricks) {
        trc_embedded_brick *brick = &embedding->bricks[trc_box_index(all, at)];
        if (trc_boxes_meet(brick->cut_cells, near) &&
            !trc_list_append(&brick->blades, &number, sizeof number))
            return false;
    }
    return true;
}

static void split_brick(const void *job, int number)
{
    const building *build = job;
    trc_embedded_brick *brick = &build->embedding->bricks[number];
    if (!*build->out_of_memory && !trc_box_is_empty(brick->cut_cells) &&
        !trc_split_cut_cells(build->embedding, brick))
        *build->out_of_memory = true;
    trc_list_free(&brick->blades);
}

trc_status trc_embedding_build(trc_embedding *embedding, const trc_lattice *lattice,
                               const trc_cuts *cuts, trc_progress progress, trc_error *error)
{
    trc_embedding_free(embedding);
    trc_embedded_brick *bricks = calloc(lattice->brick_count, sizeof *bricks);
    *embedding = (trc_embedding){lattice, cuts, bricks, bricks ? lattice->brick_count : 0};
    atomic_bool out_of_memory = !bricks || !trc_find_ghosts(embedding);
    building build = {embedding, &out_of_memory};
    trc_for_each(embedding->brick_count, bound_cut_cells, embedding, (trc_progress){0}, NULL);
    for (size_t blade = 0; !out_of_memory && blade < cuts->blades.count; blade++)
        out_of_memory = !bin_blade(embedding, (int32_t)blade);
    TRC_TRY(trc_for_each(embedding->brick_count, split_brick, &build, progress, error));
    if (out_of_memory)
        return trc_fail(error, TRC_NO_MEMORY,
                        "Not enough memory for the faces of the cuts. Make smaller releases, or "
                        "lower NodeStride.");
    return TRC_OK;
}

void trc_embedding_free(trc_embedding *embedding)
{
    for (int number = 0; number < embedding->brick_count; number++) {
        trc_embedded_brick *brick = &embedding->bricks[number];
        trc_list_free(&brick->ghosts);
        trc_list_free(&brick->subcells);
        trc_list_free(&brick->splats);
        trc_list_free(&brick->blades);
    }
    free(embedding->bricks);
    *embedding = (trc_embedding){0};
}
