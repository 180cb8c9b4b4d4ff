#include "chainmail/elastic/write_field.h"

/* The threshold of a visible move is this many voxels, or this fraction of the longest move if that
 * is less. Moves fade linearly from nothing at the threshold to their full length at twice it. */
static const float INVISIBLE = 0.1F, INVISIBLE_FRACTION = 0.005F;

enum { MOST_LAYERS = TRC_MAX_VOLUME_SIDE / TRC_BRICK_SIDE + 2 };

/* How far moved tissue sticks out below and above the scan, and the longest move, along each axis.
 */
typedef struct field_extremes {
    float below[3], above[3], longest[3];
} field_extremes;

typedef struct field_job {
    const trc_elastic_shape *shape;
    trc_displacement_field *field;
    field_extremes *layers;
} field_job;

/* Returns the factor for a move. A body is faded whole or not at all, so that it keeps its shape.
 */
static float fade(const trc_elastic_shape *shape, int32_t owner, trc_float4 move)
{
    if (shape->moves[owner] <= shape->invisible)
        return 0;
    if (owner < shape->mesh->body_count ||
        trc_dot4(move, move) >= 4 * shape->invisible * shape->invisible)
        return 1;
    float factor = trc_length4(move) / shape->invisible - 1;
    return factor > 0 ? factor : 0;
}

static bool may_move(const void *solver, ptrdiff_t node)
{
    const trc_elastic_shape *shape = solver;
    return shape->mesh->roles[node] &&
           shape->moves[trc_owner_of(shape->mesh, node)] > shape->invisible;
}

static void find_slopes(const void *solver, ptrdiff_t node, float slopes[3][3])
{
    const trc_elastic_shape *shape = solver;
    const trc_mesh *mesh = shape->mesh;
    trc_float4x3 gradient = {0};
    float factor = 0;
    if (may_move(solver, node)) {
        int32_t owner = trc_owner_of(mesh, node);
        int index[3];
        trc_node_index_of(mesh->lattice, node, index);
        factor = fade(
            shape, owner,
            trc_motion_at(mesh, shape->state, owner, trc_node_position(mesh, index), &gradient));
    }
    for (int along = 0; along < 3; along++)
        for (int axis = 0; axis < 3; axis++)
            slopes[axis][along] =
                gradient.columns[along][axis] * factor * mesh->link[along] * (float)mesh->unit;
}

/* Writes one row of a brick. Motion is linear along a row within one owner. Widens `low` and `high`
 * to hold the moves. */
static void write_row(const field_job *job, int index[3], trc_float4 *low, trc_float4 *high)
{
    const trc_elastic_shape *shape = job->shape;
    const trc_mesh *mesh = shape->mesh;
    const ptrdiff_t first = trc_node_at(mesh->lattice, index);
    int32_t owner = -1;
    trc_float4 move = {0}, slope = {0};
    for (int x = 0; x < TRC_BRICK_WIDTH; x++, move += slope) {
        int32_t own = mesh->roles[first + x] ? trc_owner_of(mesh, first + x) : 0;
        if (shape->moves[own] <= shape->invisible)
            continue;
        if (own != owner) {
            trc_float4x3 gradient;
            move = trc_motion_at(mesh, shape->state, owner = own,
                                 trc_node_position(mesh, (int[]){index[0] + x, index[1], index[2]}),
                                 &gradient);
            slope = gradient.columns[0] * mesh->link[0];
        }
        trc_float4 written = move * (fade(shape, own, move) * (float)mesh->unit);
        for (int axis = 0; axis < 3; axis++) {
            job->field->displacement[axis][first + x] = written[axis];
            (*low)[axis] = written[axis] < (*low)[axis] ? written[axis] : (*low)[axis];
            (*high)[axis] = written[axis] > (*high)[axis] ? written[axis] : (*high)[axis];
        }
    }
}

/* Notes how far a brick's nodes stick out of the scan, in voxels. A node stands for the tissue
 * within a stride of it, but one that is cut off by the scan's edge sticks out only as far as it
 * moves. */
static void note_overhang(const trc_displacement_field *field, trc_box indices, int axis,
                          field_extremes *found)
{
    const trc_lattice *lattice = field->lattice;
    float stride = (float)lattice->stride[axis], last = (float)lattice->scan.size[axis] - 1;
    TRC_FOR_BOX (index, indices) {
        float move =
            field->displacement[axis][trc_node_at(lattice, index)] / (float)lattice->spacing[axis];
        float voxel = (float)(index[axis] - 1) * stride + move;
        found->below[axis] = fmaxf(found->below[axis], fminf(stride - voxel, -move));
        found->above[axis] = fmaxf(found->above[axis], fminf(voxel + stride - last, move));
    }
}

static void write_layer(const void *context, int layer)
{
    const field_job *job = context;
    const trc_lattice *lattice = job->field->lattice;
    field_extremes found = {0};
    int each = lattice->bricks[0] * lattice->bricks[1];
    for (int brick = layer * each; brick < (layer + 1) * each; brick++) {
        if (!job->field->moved[brick])
            continue;
        trc_box indices = trc_brick_indices(lattice, brick),
                voxels = trc_cell_voxels(lattice, trc_box_grow(indices, 1));
        trc_float4 low = {0}, high = {0};
        for (int row = 0; row < TRC_BRICK_ROWS; row++)
            write_row(job,
                      (int[]){indices.low[0], indices.low[1] + row % TRC_BRICK_SIDE,
                              indices.low[2] + row / TRC_BRICK_SIDE},
                      &low, &high);
        job->field->moved[brick] = trc_dot4(low, low) + trc_dot4(high, high) > 0 ? TRC_ALL_AXES : 0;
        for (int axis = 0; job->field->moved[brick] && axis < 3; axis++) {
            found.longest[axis] = fmaxf(found.longest[axis], fmaxf(-low[axis], high[axis]));
            double down = -low[axis] / lattice->spacing[axis],
                   up = high[axis] / lattice->spacing[axis];
            if ((down > found.below[axis] && down > voxels.low[axis]) ||
                (up > found.above[axis] && voxels.high[axis] + up >= lattice->scan.size[axis]))
                note_overhang(job->field, indices, axis, &found);
        }
    }
    job->layers[layer] = found;
}

static void flag_bricks(trc_displacement_field *field, trc_box indices)
{
    trc_box bricks, all = trc_box_of_size(field->lattice->bricks);
    for (int axis = 0; axis < 3; axis++) {
        int side = axis ? TRC_BRICK_SIDE : TRC_BRICK_WIDTH;
        bricks.low[axis] = indices.low[axis] / side;
        bricks.high[axis] = (indices.high[axis] - 1) / side + 1;
    }
    TRC_FOR_BOX (at, bricks)
        field->moved[trc_box_index(all, at)] = TRC_ALL_AXES;
}

static void widen_padding(int *padding, float voxels)
{
    float needed =
        ceilf(fminf(voxels - 0.5F, TRC_MAX_VOLUME_SIDE) / TRC_PADDING_STEP) * TRC_PADDING_STEP;
    *padding = needed > (float)*padding ? (int)needed : *padding;
}

void trc_write_field(trc_elastic_shape *shape, trc_displacement_field *field,
                     trc_chainmail_layout *layout)
{
    const trc_mesh *mesh = shape->mesh;
    int owners = mesh->body_count + (int)mesh->elements.count;
    float longest = 0;
    trc_bound_moves(mesh, shape->state, shape->moves);
    for (int owner = 0; owner < owners; owner++)
        longest = fmaxf(longest, shape->moves[owner]);
    shape->invisible = fminf(INVISIBLE * mesh->voxel, INVISIBLE_FRACTION * longest);
    for (int owner = 1; owner < owners; owner++)
        if (shape->moves[owner] > shape->invisible)
            flag_bricks(field,
                        owner < mesh->body_count
                            ? mesh->bodies[owner].indices
                            : trc_block_indices(
                                  mesh, &trc_element_at(mesh, owner - mesh->body_count)->block));
    field_extremes layers[MOST_LAYERS];
    trc_for_each(mesh->lattice->bricks[2], write_layer, &(field_job){shape, field, layers},
                 (trc_progress){0}, NULL);
    for (int layer = 0; layer < mesh->lattice->bricks[2]; layer++)
        for (int axis = 0; axis < 3; axis++) {
            field->longest_move[axis] =
                fmaxf(field->longest_move[axis], layers[layer].longest[axis]);
            widen_padding(&layout->before[axis], layers[layer].below[axis]);
            widen_padding(&layout->after[axis], layers[layer].above[axis]);
        }
    field->slopes = find_slopes;
    field->may_move = may_move;
    field->solver = shape;
}
