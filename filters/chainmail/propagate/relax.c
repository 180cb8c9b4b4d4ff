/* Elastic relaxation. Each free node moves towards the mean of its neighbours, weighted by the
 * stiffness of the links, as far as those links allow. Linked nodes never move at once (red-black
 * Gauss-Seidel), so no limit is ever passed. */
#include "chainmail/displacement/lanes.h"

#include <math.h>

enum {
    EACH_BRICK = TRC_BRICK_WIDTH / TRC_LANES,
    MOST_BRICKS = 32, /* at a time, which bounds the stack */
    MOST_VECTORS = MOST_BRICKS * EACH_BRICK
};

/* A shift below this fraction of a voxel is not made, so that motion has an edge. */
static const float NEGLIGIBLE = 2e-3F;

/* All that a row needs, where no store can alias it. */
typedef struct row {
    const uint8_t *kinds, *links, *holders;
    float *along[3];
    ptrdiff_t steps[3];
    const float (*limits)[TRC_KINDS];
    bool few_kinds;
    int axes;
    float lengths[3], negligible[3], overshoot;
} row;

/* How far the neighbour may be ahead of the node and behind it: along the link, and across it.
 * A missing link has infinite limits and no weight. */
typedef struct link {
    trc_floats ahead, behind, shear, weight;
} link;

/* What links ask of their nodes along one axis. */
typedef struct demand {
    trc_floats pull, least, most;
} demand;

/* A vector of nodes between its even and its odd half. */
typedef struct pending {
    link sideways[2];
    demand across[3];
    trc_floats share; /* the inverse of the sum of the weights */
    trc_floats weight;
    uint32_t movable;
    int shifted; /* axes */
} pending;

TRC_INLINE trc_floats half_limit(const row *row, int limit, trc_ints kinds)
{
    if (row->few_kinds)
        return trc_look_up_eight(row->limits[limit], kinds);
    trc_floats found;
    for (int lane = 0; lane < TRC_LANES; lane++)
        found[lane] = row->limits[limit][kinds[lane]];
    return found;
}

TRC_INLINE link load_link(const row *row, ptrdiff_t x, int direction, const trc_floats *own)
{
    int axis = direction / 2;
    trc_ints kinds = trc_load_bytes(row->kinds + x + (direction % 2 ? 1 : -1) * row->steps[axis]);
    trc_floats missing = trc_select(trc_has(trc_load_bytes(row->links + x), 1 << direction),
                                    trc_splat(0), trc_splat(INFINITY));
    trc_floats limits[TRC_LIMITS] = {0};
#pragma GCC unroll 3
    for (int limit = 0; limit < TRC_LIMITS; limit++)
        if (limit == TRC_SHEAR || row->axes >> axis & 1)
            limits[limit] =
                (own[limit] + half_limit(row, limit, kinds)) * row->lengths[axis] + missing;
    return (link){limits[direction % 2 ? TRC_STRETCH : TRC_COMPRESSION],
                  limits[direction % 2 ? TRC_COMPRESSION : TRC_STRETCH], limits[TRC_SHEAR],
                  trc_reciprocal(limits[TRC_SHEAR] + row->negligible[axis])};
}

TRC_INLINE void add_link(demand *asked, const link *link, bool lengthwise, trc_floats neighbour)
{
    asked->pull += link->weight * neighbour;
    asked->least = trc_max(asked->least, neighbour - (lengthwise ? link->ahead : link->shear));
    asked->most = trc_min(asked->most, neighbour + (lengthwise ? link->behind : link->shear));
}

TRC_INLINE void prepare(const row *row, ptrdiff_t x, pending *nodes)
{
    trc_floats own[TRC_LIMITS], weight = {0};
    demand across[3];
    for (int i = 0; i < 3; i++) {
        own[i] = half_limit(row, i, trc_load_bytes(row->kinds + x));
        across[i] = (demand){.least = trc_splat(-INFINITY), .most = trc_splat(INFINITY)};
    }
#pragma GCC unroll 6
    for (int direction = 0; direction < TRC_DIRECTIONS; direction++) {
        link link = load_link(row, x, direction, own);
        weight += link.weight;
        if (direction < 2)
            nodes->sideways[direction] = link;
        ptrdiff_t other = x + (direction % 2 ? 1 : -1) * row->steps[direction / 2];
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++)
            if (direction >= 2 && row->axes >> axis & 1)
                add_link(&across[axis], &link, direction / 2 == axis,
                         trc_load(row->along[axis] + other));
    }
    for (int axis = 0; axis < 3; axis++)
        if (row->axes >> axis & 1)
            nodes->across[axis] = across[axis];
    nodes->weight = weight;
    nodes->share = row->overshoot * trc_reciprocal(weight);
}

/* `values` has the displacements of the nodes, with those of their neighbours on either side. */
TRC_INLINE trc_floats shift(const row *row, int axis, const float *values, trc_mask chosen,
                            pending *nodes)
{
    demand asked = nodes->across[axis];
    add_link(&asked, &nodes->sideways[0], axis == 0, trc_load(values - 1));
    add_link(&asked, &nodes->sideways[1], axis == 0, trc_load(values + 1));
    trc_floats here = trc_load(values);
    trc_floats there = here + (asked.pull - nodes->weight * here) * nodes->share;
    there = trc_min(trc_max(there, asked.least), asked.most);
    chosen &= trc_less(trc_splat(row->negligible[axis]), trc_abs(there - here));
    nodes->shifted |= trc_any(chosen) << axis;
    return trc_select(chosen, there, here);
}

/* Even nodes go to a copy, and odd ones from that back, so that no load overlaps the last store. */
TRC_INLINE void relax_row(row given, int vectors, uint8_t *stirred)
{
    const row *row = &given;
    pending all[MOST_VECTORS + 2];
    trc_floats copies[3][MOST_VECTORS + 2];
    trc_mask odd = trc_has(trc_lane_numbers(), 1);
    for (ptrdiff_t i = -1, x = -TRC_LANES; i <= vectors; i++, x += TRC_LANES) {
        pending *nodes = &all[i + 1];
        trc_mask movable = trc_has(trc_load_bytes(row->links + x), TRC_ALL_LINKS) &
                           ~trc_has(trc_load_bytes(row->holders + x), UINT8_MAX);
        nodes->movable = i >= 0 && i < vectors ? trc_bits(movable) : 0;
        nodes->shifted = 0;
        __builtin_prefetch(row->kinds + x + row->steps[2] + 8 * row->steps[1]);
        __builtin_prefetch(row->links + x + 8 * row->steps[1]);
        __builtin_prefetch(row->holders + x + 8 * row->steps[1]);
        if (nodes->movable)
            prepare(row, x, nodes);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            const float *values = row->along[axis] + x;
            if (!(row->axes >> axis & 1))
                continue;
            __builtin_prefetch(values + row->steps[2] + 4 * row->steps[1]);
            __builtin_prefetch(values + row->steps[2] + 5 * row->steps[1]);
            copies[axis][i + 1] = nodes->movable ? shift(row, axis, values, movable & ~odd, nodes)
                                  : i < 0        ? trc_splat(values[TRC_LANES - 1])
                                  : i < vectors  ? trc_load(values)
                                                 : trc_splat(values[0]);
        }
    }
    for (ptrdiff_t i = 0; i < vectors; i++) {
        pending *nodes = &all[i + 1];
        if (!nodes->movable)
            continue;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++)
            if (row->axes >> axis & 1)
                trc_store(row->along[axis] + i * TRC_LANES,
                          (trc_ints)shift(row, axis, (const float *)&copies[axis][i + 1],
                                          trc_mask_of(nodes->movable) & odd, nodes));
        stirred[i / EACH_BRICK] |= nodes->shifted;
    }
}

TRC_INLINE row make_row(const trc_relaxation *relaxation, ptrdiff_t node, int axes, bool few_kinds)
{
    const trc_motion *motion = relaxation->motion;
    const trc_lattice *lattice = motion->lattice;
    row row = {.kinds = lattice->kinds + node,
               .links = lattice->links + node,
               .holders = motion->holders + node,
               .steps = {1, lattice->steps[1], lattice->steps[2]},
               .limits = lattice->half_limits,
               .few_kinds = few_kinds,
               .axes = axes,
               .overshoot = relaxation->overshoot};
    for (int axis = 0; axis < 3; axis++) {
        row.along[axis] = motion->along[axis] + node;
        row.lengths[axis] = trc_link_length(lattice, axis);
        row.negligible[axis] = NEGLIGIBLE * (float)lattice->spacing[axis];
    }
    return row;
}

/* The compiler knows the axes of the usual rows, and leaves out what the others would need. */
static void relax_bricks(const trc_relaxation *relaxation, const int place[3], int count, int axes)
{
    const trc_lattice *lattice = relaxation->motion->lattice;
    ptrdiff_t node = trc_node_at(lattice, place);
    uint8_t *stirred = relaxation->stirred + trc_brick_at(lattice, place);
    if (lattice->kind_count > 8)
        relax_row(make_row(relaxation, node, axes, false), count * EACH_BRICK, stirred);
    else if (axes == 1)
        relax_row(make_row(relaxation, node, 1, true), count * EACH_BRICK, stirred);
    else if (axes == 2)
        relax_row(make_row(relaxation, node, 2, true), count * EACH_BRICK, stirred);
    else if (axes == 4)
        relax_row(make_row(relaxation, node, 4, true), count * EACH_BRICK, stirred);
    else
        relax_row(make_row(relaxation, node, 7, true), count * EACH_BRICK, stirred);
}

static void relax_slice(const trc_relaxation *relaxation, int z, int colour)
{
    const trc_lattice *lattice = relaxation->motion->lattice;
    for (int y = 0; y < lattice->bricks[1] * TRC_BRICK_SIDE; y += TRC_BRICK_SIDE) {
        const uint8_t *restless = relaxation->restless + trc_brick_at(lattice, (int[]){0, y, z});
        int first = 0, end = 0, axes = 0;
        for (int x = 0; x < lattice->bricks[0]; x++) {
            first += !(axes |= restless[x] & 7);
            end = restless[x] & 7 ? x + 1 : end;
        }
        for (int up = (z + colour) % 2; axes && up < TRC_BRICK_SIDE; up += 2)
            for (int x = first; x < end; x += MOST_BRICKS)
                relax_bricks(relaxation, (int[]){x * TRC_BRICK_WIDTH, y + up, z},
                             end - x < MOST_BRICKS ? end - x : MOST_BRICKS, axes);
    }
}

/* The second colour follows a slice behind the first, while that is in the cache. At the slab's
 * ends it has to wait for the next slabs. */
void TRC_KERNEL(trc_relax_slab)(const void *job, int slab)
{
    const trc_relaxation *relaxation = job;
    int layers = relaxation->motion->lattice->bricks[2];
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
