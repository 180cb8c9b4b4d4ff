#include "chainmail/propagate/relax.h"

#include "base/simd/simd.h"

#include <math.h>

enum {
    EACH_BRICK = TRC_BRICK_WIDTH / TRC_LANES,
    MOST_BRICKS = 32, /* the most to relax at once, which bounds the stack */
    MOST_VECTORS = MOST_BRICKS * EACH_BRICK
};

/* A node is not moved by less than this fraction of a voxel. Relaxation therefore stops spreading,
 * and distant tissue stays exactly at rest. */
static const float NEGLIGIBLE = 2e-3F;

/* A local copy of all that relaxing a row of nodes needs. The compiler knows that no store can
 * alias it. */
typedef struct row {
    const uint8_t *materials, *links, *constraint_ids;
    float *displacement[3];
    ptrdiff_t steps[3];
    const float (*limits)[TRC_TISSUE_MATERIALS];
    bool few_materials;
    int axes;
    float lengths[3], negligible[3], over_relaxation;
} row;

/* The limits of a link: how far the neighbour's displacement may be ahead of the node's or behind
 * it along the link, and differ from it across the link. A missing link has infinite limits and no
 * weight. */
typedef struct link {
    trc_floats ahead, behind, shear, weight;
} link;

/* What a node's links add up to along one axis: the weighted sum of the neighbours' displacements,
 * and the range in which the node's own must stay. */
typedef struct link_sums {
    trc_floats weighted_sum, least, most;
} link_sums;

/* The state of TRC_LANES nodes, which is kept from relaxing the even lanes to relaxing the odd
 * ones. */
typedef struct node_vector {
    link x_links[2];
    link_sums yz_sums[3];
    trc_floats gain; /* the over-relaxation factor, over the sum of the weights */
    trc_floats weight;
    /* A bit for each node that is linked and has no constraint. */
    uint32_t movable;
    int shifted; /* a bit for each axis along which any of the nodes has moved */
} node_vector;

TRC_INLINE trc_floats half_limit(const row *row, int limit, trc_ints materials)
{
    if (row->few_materials)
        return trc_look_up_eight(row->limits[limit], materials);
    trc_floats found;
    for (int lane = 0; lane < TRC_LANES; lane++)
        found[lane] = row->limits[limit][materials[lane]];
    return found;
}

/* Loads the links in `direction` of the nodes at `x`. `own` has those nodes' half limits. */
TRC_INLINE link load_link(const row *row, ptrdiff_t x, int direction, const trc_floats *own)
{
    int axis = direction / 2;
    trc_ints materials =
        trc_load_bytes(row->materials + x + (direction % 2 ? 1 : -1) * row->steps[axis]);
    trc_floats missing = trc_select(trc_test_bits(trc_load_bytes(row->links + x), 1 << direction),
                                    trc_broadcast(0), trc_broadcast(INFINITY));
    trc_floats limits[TRC_LIMITS] = {0};
#pragma GCC unroll 3
    for (int limit = 0; limit < TRC_LIMITS; limit++)
        if (limit == TRC_SHEAR || row->axes >> axis & 1)
            limits[limit] =
                (own[limit] + half_limit(row, limit, materials)) * row->lengths[axis] + missing;
    return (link){limits[direction % 2 ? TRC_STRETCH : TRC_COMPRESSION],
                  limits[direction % 2 ? TRC_COMPRESSION : TRC_STRETCH], limits[TRC_SHEAR],
                  trc_reciprocal(limits[TRC_SHEAR] + row->negligible[axis])};
}

TRC_INLINE void add_link(link_sums *sums, const link *link, bool lengthwise, trc_floats neighbour)
{
    sums->weighted_sum += link->weight * neighbour;
    sums->least = trc_max(sums->least, neighbour - (lengthwise ? link->ahead : link->shear));
    sums->most = trc_min(sums->most, neighbour + (lengthwise ? link->behind : link->shear));
}

/* Sums the links along y and z, whose other ends do not move while this row does. The links along x
 * are kept for relax_axis(). */
TRC_INLINE void prepare(const row *row, ptrdiff_t x, node_vector *nodes)
{
    trc_floats own[TRC_LIMITS], weight = {0};
    link_sums yz_sums[3];
    for (int i = 0; i < 3; i++) {
        own[i] = half_limit(row, i, trc_load_bytes(row->materials + x));
        yz_sums[i] =
            (link_sums){.least = trc_broadcast(-INFINITY), .most = trc_broadcast(INFINITY)};
    }
#pragma GCC unroll 6
    for (int direction = 0; direction < TRC_DIRECTIONS; direction++) {
        link link = load_link(row, x, direction, own);
        weight += link.weight;
        if (direction < 2)
            nodes->x_links[direction] = link;
        ptrdiff_t other = x + (direction % 2 ? 1 : -1) * row->steps[direction / 2];
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++)
            if (direction >= 2 && row->axes >> axis & 1)
                add_link(&yz_sums[axis], &link, direction / 2 == axis,
                         trc_load(row->displacement[axis] + other));
    }
    for (int axis = 0; axis < 3; axis++)
        if (row->axes >> axis & 1)
            nodes->yz_sums[axis] = yz_sums[axis];
    nodes->weight = weight;
    nodes->gain = row->over_relaxation * trc_reciprocal(weight);
}

/* Returns the displacements along `axis`, with the `chosen` lanes relaxed. `values` points to the
 * current ones, and those of the neighbours along x lie on either side of them. */
TRC_INLINE trc_floats relax_axis(const row *row, int axis, const float *values, trc_mask chosen,
                                 node_vector *nodes)
{
    link_sums sums = nodes->yz_sums[axis];
    add_link(&sums, &nodes->x_links[0], axis == 0, trc_load(values - 1));
    add_link(&sums, &nodes->x_links[1], axis == 0, trc_load(values + 1));
    trc_floats here = trc_load(values);
    trc_floats there = here + (sums.weighted_sum - nodes->weight * here) * nodes->gain;
    there = trc_min(trc_max(there, sums.least), sums.most);
    chosen &= trc_less(trc_broadcast(row->negligible[axis]), trc_abs(there - here));
    nodes->shifted |= trc_any(chosen) << axis;
    return trc_select(chosen, there, here);
}

/* Relaxes a row of `vectors` times TRC_LANES nodes. The even nodes are relaxed into a copy, and the
 * odd ones from the copy back into the field. That way no load overlaps the last store, which would
 * stall it. */
TRC_INLINE void relax_row(row given, int vectors, uint8_t *next_active)
{
    const row *row = &given;
    node_vector all[MOST_VECTORS + 2];
    trc_floats copies[3][MOST_VECTORS + 2];
    trc_mask odd = trc_test_bits(trc_lane_numbers(), 1);
    for (ptrdiff_t i = -1, x = -TRC_LANES; i <= vectors; i++, x += TRC_LANES) {
        node_vector *nodes = &all[i + 1];
        trc_mask movable = trc_test_bits(trc_load_bytes(row->links + x), TRC_ALL_LINKS) &
                           ~trc_test_bits(trc_load_bytes(row->constraint_ids + x), UINT8_MAX);
        nodes->movable = i >= 0 && i < vectors ? trc_movemask(movable) : 0;
        nodes->shifted = 0;
        __builtin_prefetch(row->materials + x + row->steps[2] + 8 * row->steps[1]);
        __builtin_prefetch(row->links + x + 8 * row->steps[1]);
        __builtin_prefetch(row->constraint_ids + x + 8 * row->steps[1]);
        if (nodes->movable)
            prepare(row, x, nodes);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            const float *values = row->displacement[axis] + x;
            if (!(row->axes >> axis & 1))
                continue;
            __builtin_prefetch(values + row->steps[2] + 4 * row->steps[1]);
            __builtin_prefetch(values + row->steps[2] + 5 * row->steps[1]);
            copies[axis][i + 1] = nodes->movable
                                      ? relax_axis(row, axis, values, movable & ~odd, nodes)
                                  : i < 0       ? trc_broadcast(values[TRC_LANES - 1])
                                  : i < vectors ? trc_load(values)
                                                : trc_broadcast(values[0]);
        }
    }
    for (ptrdiff_t i = 0; i < vectors; i++) {
        node_vector *nodes = &all[i + 1];
        if (!nodes->movable)
            continue;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++)
            if (row->axes >> axis & 1)
                trc_store(row->displacement[axis] + i * TRC_LANES,
                          (trc_ints)relax_axis(row, axis, (const float *)&copies[axis][i + 1],
                                               trc_mask_from_bits(nodes->movable) & odd, nodes));
        next_active[i / EACH_BRICK] |= nodes->shifted;
    }
}

TRC_INLINE row make_row(const trc_relax_job *relaxation, ptrdiff_t node, int axes,
                        bool few_materials)
{
    const trc_displacement_field *field = relaxation->field;
    const trc_lattice *lattice = field->lattice;
    row row = {.materials = lattice->materials + node,
               .links = lattice->links + node,
               .constraint_ids = relaxation->constraint_ids + node,
               .steps = {1, lattice->steps[1], lattice->steps[2]},
               .limits = lattice->half_limits,
               .few_materials = few_materials,
               .axes = axes,
               .over_relaxation = relaxation->over_relaxation};
    for (int axis = 0; axis < 3; axis++) {
        row.displacement[axis] = field->displacement[axis] + node;
        row.lengths[axis] = trc_link_length(lattice, axis);
        row.negligible[axis] = NEGLIGIBLE * (float)lattice->spacing[axis];
    }
    return row;
}

/* Relaxes a row of nodes through `count` bricks. The usual values of `axes` are passed as
 * constants, so that the compiler leaves out the work of the other axes. */
static void relax_bricks(const trc_relax_job *relaxation, const int index[3], int count, int axes)
{
    const trc_lattice *lattice = relaxation->field->lattice;
    ptrdiff_t node = trc_node_at(lattice, index);
    uint8_t *next_active = relaxation->next_active + trc_brick_at(lattice, index);
    if (lattice->material_count > 8)
        relax_row(make_row(relaxation, node, axes, false), count * EACH_BRICK, next_active);
    else if (axes == 1)
        relax_row(make_row(relaxation, node, 1, true), count * EACH_BRICK, next_active);
    else if (axes == 2)
        relax_row(make_row(relaxation, node, 2, true), count * EACH_BRICK, next_active);
    else if (axes == 4)
        relax_row(make_row(relaxation, node, 4, true), count * EACH_BRICK, next_active);
    else
        relax_row(make_row(relaxation, node, TRC_ALL_AXES, true), count * EACH_BRICK, next_active);
}

/* Relaxes the active rows of one colour in slice `z`. Rows alternate in colour along both y and
 * z. */
static void relax_slice(const trc_relax_job *relaxation, int z, int colour)
{
    const trc_lattice *lattice = relaxation->field->lattice;
    for (int y = 0; y < lattice->bricks[1] * TRC_BRICK_SIDE; y += TRC_BRICK_SIDE) {
        const uint8_t *active = relaxation->active + trc_brick_at(lattice, (int[]){0, y, z});
        int first = 0, end = 0, axes = 0;
        for (int x = 0; x < lattice->bricks[0]; x++) {
            int brick_axes = active[x] & TRC_ALL_AXES;
            axes |= brick_axes;
            first += !axes;
            end = brick_axes ? x + 1 : end;
        }
        for (int up = (z + colour) % 2; axes && up < TRC_BRICK_SIDE; up += 2)
            for (int x = first; x < end; x += MOST_BRICKS)
                relax_bricks(relaxation, (int[]){x * TRC_BRICK_WIDTH, y + up, z},
                             end - x < MOST_BRICKS ? end - x : MOST_BRICKS, axes);
    }
}

/* The second colour follows one slice behind the first, while that is still in the cache. In the
 * slab's first and last slices it has to wait for the neighbouring slabs. */
void TRC_KERNEL(trc_relax_slab)(const void *job, int slab)
{
    const trc_relax_job *relaxation = job;
    int layers = relaxation->field->lattice->bricks[2];
    int first = slab * layers / relaxation->slabs * TRC_BRICK_SIDE;
    int last = (slab + 1) * layers / relaxation->slabs * TRC_BRICK_SIDE - 1;
    for (int z = first; !relaxation->ends && z <= last; z++) {
        relax_slice(relaxation, z, 0);
        if (z - 1 > first)
            relax_slice(relaxation, z - 1, 1);
    }
    for (int end = 0; relaxation->ends && end < 2; end++)
        relax_slice(relaxation, end ? last : first, 1);
}
