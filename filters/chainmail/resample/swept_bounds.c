/* Finds which cells of each brick move, and which voxels they can land on. */
#include "base/simd/simd.h"
#include "chainmail/resample/embedding.h"

#include <math.h>

enum { CORNER_ROWS = TRC_BRICK_SIDE + 1 };

typedef struct extremes {
    trc_floats least[3], most[3];
} extremes;

/* A bit for each of a row's nodes, and the one after them, that has moved. */
TRC_INLINE uint32_t scan_row(const trc_motion *motion, ptrdiff_t first, int axes, extremes *found)
{
    uint32_t moved = 0;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++)
        for (int x = 0; axes >> axis & 1 && x < TRC_BRICK_WIDTH; x += TRC_LANES)
            for (int next = 0; next < 2; next++) {
                trc_floats shift = trc_load(motion->along[axis] + first + x + next);
                found->least[axis] = trc_min(found->least[axis], shift);
                found->most[axis] = trc_max(found->most[axis], shift);
                moved |= trc_bits(trc_less(trc_splat(0), trc_abs(shift))) << (x + next);
            }
    return moved;
}

TRC_INLINE uint32_t plain_cells(const trc_lattice *lattice, ptrdiff_t first)
{
    uint32_t plain = 0;
    for (int x = 0; x < TRC_BRICK_WIDTH; x += TRC_LANES)
        plain |= trc_bits(trc_has(trc_load_bytes(lattice->cells + first + x), TRC_CELL_PLAIN)) << x;
    return plain;
}

/* A bit for each of a row's nodes, and the one after them, that is rigid. */
TRC_INLINE uint32_t rigid_nodes(const trc_lattice *lattice, ptrdiff_t first)
{
    uint32_t rigid = (uint32_t)(lattice->links[first + TRC_BRICK_WIDTH] / TRC_IS_RIGID)
                     << TRC_BRICK_WIDTH;
    for (int x = 0; x < TRC_BRICK_WIDTH; x += TRC_LANES)
        rigid |= trc_bits(trc_has(trc_load_bytes(lattice->links + first + x), TRC_IS_RIGID)) << x;
    return rigid;
}

static void find_cells_on_bone(const trc_lattice *lattice, trc_box places,
                               uint32_t moved[CORNER_ROWS][CORNER_ROWS], trc_mesh_brick *brick)
{
    for (int row = 0; row < TRC_BRICK_ROWS; row++) {
        uint32_t resting = 0;
        for (int corner = 0; brick->moving[row][7] && corner < 8; corner += 2)
            resting |=
                rigid_nodes(lattice, trc_brick_row(lattice, places, row) +
                                         trc_corner_step(lattice, corner)) &
                ~moved[row / TRC_BRICK_SIDE + corner / 4][row % TRC_BRICK_SIDE + corner / 2 % 2];
        brick->on_bone[row] = (resting | resting >> 1) & brick->moving[row][7];
    }
}

static void survey_cells(const trc_motion *motion, int number, trc_mesh_brick *brick)
{
    const trc_lattice *lattice = motion->lattice;
    trc_box places = trc_brick_places(lattice, number);
    uint32_t plain[TRC_BRICK_ROWS], moved[CORNER_ROWS][CORNER_ROWS], any = 0;
    for (int row = 0; row < TRC_BRICK_ROWS; row++)
        any |= plain[row] = plain_cells(lattice, trc_brick_row(lattice, places, row));
    if (!any)
        return;
    int axes = motion->near_motion[number];
    extremes found;
    for (int axis = 0; axis < 3; axis++)
        found.most[axis] = -(found.least[axis] = trc_splat(axes >> axis & 1 ? INFINITY : 0));
    for (int z = 0; z < CORNER_ROWS; z++)
        for (int y = 0; y < CORNER_ROWS; y++)
            moved[z][y] = scan_row(
                motion, trc_node_at(lattice, places.low) + trc_node_at(lattice, (int[]){0, y, z}),
                axes, &found);
    any = 0;
    for (int row = 0; row < TRC_BRICK_ROWS; row++) {
        int y = row % TRC_BRICK_SIDE, z = row / TRC_BRICK_SIDE;
        for (int corners = 0; corners < 8; corners++) {
            int up = y + (corners >> 1 & 1), over = z + (corners >> 2);
            uint32_t rows = moved[z][y] | moved[z][up] | moved[over][y] | moved[over][up];
            any |= brick->moving[row][corners] = (rows | rows >> (corners & 1)) & plain[row];
        }
    }
    if (!any)
        return;
    if (trc_bone_passes_nodes(lattice))
        find_cells_on_bone(lattice, places, moved, brick);
    places.high[0] = places.low[0] + 32 - __builtin_clz(any);
    places.low[0] += __builtin_ctz(any);
    brick->reach = brick->vacated = trc_cell_voxels(lattice, places);
    for (int axis = 0; axis < 3; axis++) {
        brick->reach.low[axis] += (int)floor(trc_least(found.least[axis]) / lattice->spacing[axis]);
        brick->reach.high[axis] +=
            (int)floor(trc_greatest(found.most[axis]) / lattice->spacing[axis]) + 1;
    }
}

void TRC_KERNEL(trc_survey_layer)(const void *job, int layer)
{
    const trc_survey *survey = job;
    const trc_motion *motion = survey->motion;
    int each = motion->lattice->bricks[0] * motion->lattice->bricks[1];
    for (int number = layer * each; number < (layer + 1) * each; number++) {
        trc_mesh_brick *brick = &survey->mesh->bricks[number];
        brick->vacated = brick->reach = brick->seam_reach = brick->changed = (trc_box){0};
        if (!(motion->near_motion[number] & ~TRC_BRICK_GRABBED))
            continue;
        survey_cells(motion, number, brick);
        brick->changed = trc_box_unite(brick->vacated, brick->reach);
        for (size_t i = 0; i < brick->pieces.count; i++) {
            trc_piece *piece = (trc_piece *)brick->pieces.items + i;
            trc_piece_place(piece, motion);
            if (piece->moves)
                brick->changed = trc_box_unite(brick->changed, piece->reach);
            brick->seam_reach = trc_box_unite(brick->seam_reach, piece->reach);
        }
    }
}
