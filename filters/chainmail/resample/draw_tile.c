#include "chainmail/resample/tile.h"

#include "chainmail/lattice/materials.h"

#include <math.h>

typedef enum stage { VACATE, DRAW_CELLS, DRAW_SEAMS, STAGES } stage;

/* `inner` has the cells whose voxels move, and `whole` those whose first voxel does too. */
static void vacate_row(trc_tile *tile, const int first[3], uint32_t inner, uint32_t whole)
{
    int stride = tile->canvas->mesh->lattice->stride[0];
    float *row = tile->values + trc_slot_at(tile, tile->box.low[0], first[1], first[2]);
    int origin = first[0] - tile->box.low[0], width = tile->box.high[0] - tile->box.low[0];
    while (inner) {
        int cell = __builtin_ctz(inner), after = cell + 1 + __builtin_ctz(~(whole >> (cell + 1)));
        int x = origin + cell * stride + !(whole >> cell & 1), end = origin + after * stride;
        end = end < width ? end : width;
        for (x = x > 0 ? x : 0; x + TRC_LANES <= end; x += TRC_LANES)
            trc_store(row + x, (trc_ints)trc_splat(-INFINITY));
        for (; x < end; x++)
            row[x] = -INFINITY;
        inner &= ~0U << after;
    }
}

static bool nearest_node_rests(const trc_motion *motion, const int voxel[3])
{
    const trc_lattice *lattice = motion->lattice;
    int place[3];
    for (int axis = 0; axis < 3; axis++)
        place[axis] = (voxel[axis] + lattice->stride[axis] / 2) / lattice->stride[axis] + 1;
    ptrdiff_t node = trc_node_at(lattice, place);
    return motion->along[0][node] == 0 && motion->along[1][node] == 0 &&
           motion->along[2][node] == 0;
}

/* Puts back the bone in `cells` of a row whose nearest node rests, though other corners move. */
static void keep_resting_bone(trc_tile *tile, const int first[3], uint32_t cells)
{
    const trc_lattice *lattice = tile->canvas->mesh->lattice;
    int stride = lattice->stride[0];
    trc_box span = {{first[0] + __builtin_ctz(cells) * stride, first[1], first[2]},
                    {first[0] + (32 - __builtin_clz(cells)) * stride, first[1] + 1, first[2] + 1}};
    span =
        trc_box_intersect(trc_box_intersect(span, tile->box), trc_box_of_size(lattice->scan.size));
    int count = (int)trc_box_count(span);
    double values[TRC_TILE_WIDTH];
    uint8_t kinds[TRC_TILE_WIDTH], bone = lattice->table.kind_of_part[TRC_PART_BONE];
    if (count)
        trc_read_kinds(lattice, span.low, count, values, kinds);
    for (int x = 0; x < count; x++) {
        const int at[3] = {span.low[0] + x, first[1], first[2]};
        if (kinds[x] == bone && nearest_node_rests(tile->canvas->motion, at))
            tile->values[trc_slot_at(tile, at[0], at[1], at[2])] = NAN;
    }
}

static void vacate_cells(trc_tile *tile, int number)
{
    const trc_lattice *lattice = tile->canvas->mesh->lattice;
    const trc_mesh_brick *brick = &tile->canvas->mesh->bricks[number];
    trc_box voxels = trc_cell_voxels(lattice, trc_brick_places(lattice, number));
    const int *stride = lattice->stride;
    for (int row = 0; row < TRC_BRICK_ROWS; row++) {
        const int first[3] = {voxels.low[0], voxels.low[1] + row % TRC_BRICK_SIDE * stride[1],
                              voxels.low[2] + row / TRC_BRICK_SIDE * stride[2]};
        trc_box rows = trc_box_intersect(
            (trc_box){{0, first[1], first[2]}, {0, first[1] + stride[1], first[2] + stride[2]}},
            tile->box);
        for (int z = rows.low[2]; brick->moving[row][7] && z < rows.high[2]; z++)
            for (int y = rows.low[1]; y < rows.high[1]; y++) {
                const uint16_t *moving =
                    &brick->moving[row][2 * (y > first[1]) + 4 * (z > first[2])];
                vacate_row(tile, (int[]){first[0], y, z}, moving[1], moving[0]);
                if (brick->on_bone[row])
                    keep_resting_bone(tile, (int[]){first[0], y, z}, brick->on_bone[row]);
            }
    }
}

static void draw_cells(trc_tile *tile, int number)
{
    const trc_mesh *mesh = tile->canvas->mesh;
    trc_box places = trc_brick_places(mesh->lattice, number);
    for (int row = 0; row < TRC_BRICK_ROWS; row++)
        if (mesh->bricks[number].moving[row][7])
            TRC_KERNEL(trc_draw_cells)
    (tile,
     (int[]){places.low[0], places.low[1] + row % TRC_BRICK_SIDE,
             places.low[2] + row / TRC_BRICK_SIDE},
     mesh->bricks[number].moving[row][7]);
}

static void visit_brick(trc_tile *tile, int number, stage stage)
{
    const trc_mesh_brick *brick = &tile->canvas->mesh->bricks[number];
    if (stage == VACATE && trc_boxes_meet(brick->vacated, tile->box))
        vacate_cells(tile, number);
    if (stage == DRAW_CELLS && trc_boxes_meet(brick->reach, tile->box))
        draw_cells(tile, number);
    if (stage == DRAW_CELLS || !trc_boxes_meet(brick->seam_reach, tile->box))
        return;
    for (size_t i = 0; i < brick->pieces.count; i++) {
        const trc_piece *piece = (const trc_piece *)brick->pieces.items + i;
        if (trc_boxes_meet(piece->reach, tile->box))
            (stage == VACATE ? TRC_KERNEL(trc_vacate_piece) : TRC_KERNEL(trc_draw_piece))(
                tile, piece, (const trc_patch *)brick->patches.items + piece->first_patch);
    }
}

static void fill_with_air(const trc_tile *tile, const trc_canvas_channel *channel)
{
    trc_box box = trc_box_intersect(tile->box, channel->target);
    for (int z = box.low[2]; z < box.high[2]; z++)
        for (int y = box.low[1]; y < box.high[1]; y++) {
            const float *values = tile->values + trc_slot_at(tile, box.low[0], y, z);
            char *row = trc_target_at(channel, (int[]){box.low[0], y, z});
            for (int x = 0, width = box.high[0] - box.low[0]; x < width; x += TRC_LANES)
                for (uint32_t left =
                         trc_bits(trc_equal(trc_load(values + x), trc_splat(-INFINITY)));
                     left && x + __builtin_ctz(left) < width; left &= left - 1)
                    memcpy(row + (x + __builtin_ctz(left)) * channel->voxel_size, channel->air,
                           channel->voxel_size);
        }
}

void TRC_KERNEL(trc_paint_tile)(const void *job, int item)
{
    const trc_canvas *canvas = job;
    const int *bricks = canvas->mesh->lattice->bricks;
    trc_tile tile;
    tile.canvas = canvas;
    for (int axis = 0; axis < 3; item /= canvas->tiles.high[axis++]) {
        int side = axis ? TRC_TILE_SIDE : TRC_TILE_WIDTH;
        tile.box.low[axis] = canvas->box.low[axis] + item % canvas->tiles.high[axis] * side;
        tile.box.high[axis] = tile.box.low[axis] + side;
    }
    tile.box = trc_box_intersect(tile.box, canvas->box);
    trc_restore(canvas, tile.box);
    int first = 0, end = bricks[1] * bricks[2];
    while (first < end && !trc_boxes_meet(canvas->row_reach[first], tile.box))
        first++;
    while (first < end && !trc_boxes_meet(canvas->row_reach[end - 1], tile.box))
        end--;
    if (first == end)
        return;
    for (int row = 0; row < TRC_TILE_SIDE * TRC_TILE_SIDE; row++)
        memset(tile.values + row * TRC_TILE_WIDTH, 0xff,
               (tile.box.high[0] - tile.box.low[0] + TRC_LANES) * sizeof(float));
    memset(&tile.hits, 0, sizeof tile.hits);
    for (stage stage = 0; stage < STAGES; stage++) {
        tile.hits.from_patches = stage == DRAW_SEAMS;
        for (int row = first; row < end; row++)
            if (trc_boxes_meet(canvas->row_reach[row], tile.box))
                for (int x = 0; x < bricks[0]; x++)
                    visit_brick(&tile, row * bricks[0] + x, stage);
        TRC_KERNEL(trc_resolve_hits)(&tile);
    }
    for (int i = 0; i < canvas->channel_count; i++)
        fill_with_air(&tile, &canvas->channels[i]);
}
