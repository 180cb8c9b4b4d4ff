#include "chainmail/resample/embedding.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef struct building {
    const trc_mesh *mesh;
    atomic_bool *out_of_memory;
} building;

uint32_t trc_cluster_connect(uint32_t start, const uint32_t linked[3])
{
    uint32_t x = linked[0] & 0333333333, y = linked[1] & 0077077077, z = linked[2] & 0000777777;
    for (uint32_t before = 0; before != start;) {
        before = start;
        start |= (start & x) << 1 | (start >> 1 & x);
        start |= (start & y) << 3 | (start >> 3 & y);
        start |= (start & z) << 9 | (start >> 9 & z);
    }
    return start;
}

static ptrdiff_t cluster_step(const trc_lattice *lattice, int bit)
{
    int offset[3];
    trc_cluster_offset(bit, offset);
    return trc_node_at(lattice, offset);
}

static trc_ghost make_ghost(const trc_lattice *lattice, ptrdiff_t node)
{
    const uint32_t faces = 020252020, edges = 0252505252;
    uint32_t tissue = 0, linked[3] = {0};
#pragma GCC unroll 27
    for (int bit = 0; bit < TRC_CLUSTER; bit++) {
        uint32_t links = lattice->links[node + cluster_step(lattice, bit)];
        tissue |= (links / TRC_IS_TISSUE & 1) << bit;
        for (int axis = 0; axis < 3; axis++)
            linked[axis] |= (links >> (2 * axis + 1) & 1) << bit;
    }
    if (trc_cluster_connect(tissue & -tissue, linked) != tissue)
        return (trc_ghost){(int32_t)node, 0};
    return (trc_ghost){(int32_t)node, tissue & faces   ? tissue & faces
                                      : tissue & edges ? tissue & edges
                                                       : tissue};
}

static void find_ghosts(const void *job, int number)
{
    const building *build = job;
    const trc_lattice *lattice = build->mesh->lattice;
    trc_box places = trc_brick_places(lattice, number);
    for (int row = 0; row < TRC_BRICK_ROWS; row++) {
        ptrdiff_t first = trc_brick_row(lattice, places, row);
        uint8_t is_corner[TRC_BRICK_WIDTH] = {0};
        for (int corner = 0; corner < 8; corner++) {
            const uint8_t *cells = lattice->cells + first - trc_corner_step(lattice, corner);
            for (int x = 0; x < TRC_BRICK_WIDTH; x++)
                is_corner[x] |= cells[x];
        }
        for (int x = 0; x < TRC_BRICK_WIDTH; x++) {
            if (!is_corner[x] || lattice->kinds[first + x])
                continue;
            trc_ghost ghost = make_ghost(lattice, first + x);
            if (!trc_list_append(&build->mesh->bricks[number].ghosts, &ghost, sizeof ghost))
                *build->out_of_memory = true;
        }
    }
}

static void mark_bridges(const trc_mesh *mesh)
{
    for (int number = 0; number < mesh->brick_count; number++) {
        const trc_list *list = &mesh->bricks[number].ghosts;
        const trc_ghost *ghosts = list->items;
        for (size_t i = 0; i < list->count; i++)
            if (!ghosts[i].donors)
                trc_mark_seams(mesh->lattice, ghosts[i].node, TRC_ALL_AROUND);
    }
}

static void bound_seams(const void *job, int number)
{
    const trc_mesh *mesh = job;
    trc_box places = trc_brick_places(mesh->lattice, number);
    TRC_FOR_BOX (at, places)
        if (mesh->lattice->cells[trc_node_at(mesh->lattice, at)] == TRC_CELL_SEAM)
            mesh->bricks[number].seams =
                trc_box_unite(mesh->bricks[number].seams,
                              (trc_box){{at[0], at[1], at[2]}, {at[0] + 1, at[1] + 1, at[2] + 1}});
}

static bool share_out_blade(const trc_mesh *mesh, int32_t number)
{
    const trc_lattice *lattice = mesh->lattice;
    const trc_blade *blade = (const trc_blade *)mesh->cuts->blades.items + number;
    trc_box near = trc_blade_places(blade, lattice->stride, trc_real_places(lattice));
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
        trc_mesh_brick *brick = &mesh->bricks[trc_box_index(all, at)];
        if (trc_boxes_meet(brick->seams, near) &&
            !trc_list_append(&brick->blades, &number, sizeof number))
            return false;
    }
    return true;
}

static void patch_brick(const void *job, int number)
{
    const building *build = job;
    trc_mesh_brick *brick = &build->mesh->bricks[number];
    if (!*build->out_of_memory && !trc_box_is_empty(brick->seams) &&
        !trc_mesh_patch(build->mesh, brick))
        *build->out_of_memory = true;
    trc_list_free(&brick->blades);
}

trc_status trc_mesh_build(trc_mesh *mesh, const trc_lattice *lattice, const trc_cuts *cuts,
                          trc_progress progress, trc_error *error)
{
    trc_mesh_free(mesh);
    trc_mesh_brick *bricks = calloc(lattice->brick_count, sizeof *bricks);
    *mesh = (trc_mesh){lattice, cuts, bricks, bricks ? lattice->brick_count : 0};
    atomic_bool out_of_memory = !bricks;
    building build = {mesh, &out_of_memory};
    trc_for_each(mesh->brick_count, find_ghosts, &build, (trc_progress){0}, NULL);
    mark_bridges(mesh);
    trc_for_each(mesh->brick_count, bound_seams, mesh, (trc_progress){0}, NULL);
    for (size_t blade = 0; !out_of_memory && blade < cuts->blades.count; blade++)
        out_of_memory = !share_out_blade(mesh, (int32_t)blade);
    TRC_TRY(trc_for_each(mesh->brick_count, patch_brick, &build, progress, error));
    if (out_of_memory)
        return trc_fail(error, TRC_NO_MEMORY,
                        "Not enough memory for the faces of the cuts. Make smaller releases, or "
                        "lower NodeStride.");
    return TRC_OK;
}

void trc_mesh_free(trc_mesh *mesh)
{
    for (int number = 0; number < mesh->brick_count; number++) {
        trc_mesh_brick *brick = &mesh->bricks[number];
        trc_list_free(&brick->ghosts);
        trc_list_free(&brick->pieces);
        trc_list_free(&brick->patches);
        trc_list_free(&brick->blades);
    }
    free(mesh->bricks);
    *mesh = (trc_mesh){0};
}

static void move_ghost(const trc_motion *motion, trc_ghost ghost, const ptrdiff_t *steps, int axes)
{
    for (int axis = 0; axis < 3; axis++) {
        if (!(axes >> axis & 1))
            continue;
        float *along = motion->along[axis] + ghost.node, sum = 0, count = 0;
        for (uint32_t donors = ghost.donors; donors; donors &= donors - 1) {
            sum += along[steps[__builtin_ctz(donors)]];
            count++;
        }
        *along = ghost.donors ? sum / count : 0;
    }
}

void trc_move_ghosts(const void *job, int layer)
{
    const trc_survey *survey = job;
    const trc_motion *motion = survey->motion;
    ptrdiff_t steps[TRC_CLUSTER];
    for (int bit = 0; bit < TRC_CLUSTER; bit++)
        steps[bit] = cluster_step(motion->lattice, bit);
    int each = motion->lattice->bricks[0] * motion->lattice->bricks[1];
    for (int brick = layer * each; brick < (layer + 1) * each; brick++) {
        const trc_list *ghosts = &survey->mesh->bricks[brick].ghosts;
        int axes = motion->near_motion[brick] & ~TRC_BRICK_GRABBED;
        for (size_t i = 0; axes && i < ghosts->count; i++)
            move_ghost(motion, ((const trc_ghost *)ghosts->items)[i], steps, axes);
        motion->written[brick] |= ghosts->count ? axes : 0;
    }
}
