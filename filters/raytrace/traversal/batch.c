/* Traverses a wide BVH with a batch of rays.
 *
 * One step tests a ray against all of a node's children at once, one child to a lane (Fuetterling
 * et al., 2017). In a round, every active ray takes one step, and the leaves that the rays reach
 * are collected as candidates and intersected together. No branch then depends on a single ray, and
 * the CPU can overlap the steps.
 *
 * A packet of nearly parallel rays is first traversed as one beam, by interval arithmetic (Boulos,
 * Wald and Shirley, 2006). If the beam visits too many boxes, its rays start again one by one. The
 * code for both passes is shared: an `id` is a packet's index for beams, and otherwise a ray's. */
#include "raytrace/traversal/batch.h"

#include <math.h>

enum {
    MAX_PAIRS = 1024,                 /* candidates that may collect before they are intersected */
    BEAM_BUDGET = 48 + 3 * TRC_LANES, /* boxes that a beam may hit before it is abandoned */
    UNTRIED = 1 << 20,                /* the cost of a packet that was not traced as a beam */
    BEAM_BACKOFF = 8                  /* traversals that skip beams after most beams have failed */
};

/* A world with more primitives than this overflows the cache, so candidates are prefetched. */
enum { CACHED_PRIMITIVES = 1 << 18 };

/* A beam's rays are all within this cosine, about 3.6 degrees, of its first ray. */
static const float BEAM_COSINE = 0.998F;

/* The terms of the ray-box (slab) test. A ray or beam crosses the plane at coordinate x of an axis
 * at the distance x * inverse_direction - offset. */
typedef struct slab_terms {
    float inverse_directions[3][TRC_RAY_BATCH], offsets[3][TRC_RAY_BATCH];
} slab_terms;

/* Pairs of a ray or beam and a primitive, with room for vector stores past the last. */
typedef struct pairs {
    int32_t ids[MAX_PAIRS + 2 * TRC_LANES], primitives[MAX_PAIRS + 2 * TRC_LANES];
} pairs;

/* One ray as two 16-byte records, which can be gathered into any lane. */
typedef struct ray_record {
    float origin[3];
    int32_t start; /* the surface that the ray leaves; see trc_rays */
    float direction[3], t_max;
} ray_record;

typedef struct traversal {
    /* A beam's earliest entry into a box, and its latest exit. Single rays use `entries` for
     * both. */
    slab_terms entries, exits;
    int32_t octants[TRC_RAY_BATCH];
    float beam_t_max[TRC_BATCH_PACKETS];
    int32_t beam_cost[TRC_BATCH_PACKETS];
    trc_ray_frame frames[TRC_BATCH_PACKETS];
    ray_record records[TRC_RAY_BATCH];
    /* The rays or beams still in traversal: the id in the low 16 bits, and the number of nodes on
     * its stack in the high 16. */
    int32_t active[TRC_RAY_BATCH + TRC_LANES];
    pairs candidates, sorted;
    const trc_world_tables *tables;
    trc_ray_batch *batch;
    int32_t *stacks;
} traversal;

typedef struct traversal_mode {
    bool beams, shadows;
} traversal_mode;

/* Stores the lanes of `items` that `bits` selects after the first `count` elements of `list`. */
TRC_INLINE void append(int32_t *list, int count, uint32_t bits, trc_ints items)
{
    trc_store(list + count, trc_compress(bits, items));
}

/* Tests a ray or beam against a node's boxes. Returns the children that it hits, and 0 in the other
 * lanes. A child is an inner node's index, or the complement (~) of a primitive's. */
TRC_INLINE trc_ints intersect_children(const traversal *t, traversal_mode mode, int id,
                                       const float *node)
{
    const slab_terms *entries = &t->entries, *exits = mode.beams ? &t->exits : entries;
    trc_floats near[3], far[3];
    for (size_t axis = 0; axis < 3; axis++) {
        /* A negative direction swaps the low and high rows; see octants_of(). */
        size_t flip = (size_t)(t->octants[id] >> (8 + 8 * axis) & 255);
        near[axis] =
            trc_load(node + axis * TRC_LANES + flip) * entries->inverse_directions[axis][id] -
            entries->offsets[axis][id];
        far[axis] =
            trc_load(node + (axis + 3) * TRC_LANES - flip) * exits->inverse_directions[axis][id] -
            exits->offsets[axis][id];
    }
    float t_max = mode.beams ? t->beam_t_max[id] : ((const float *)t->batch->t_max)[id];
    trc_floats entry = trc_max(trc_max(near[0], near[1]), trc_max(near[2], trc_broadcast(0)));
    trc_floats exit = trc_min(trc_min(far[0], far[1]), trc_min(far[2], trc_broadcast(t_max)));
    return trc_to_bits(
        trc_select_or_zero(trc_less(entry, exit * TRC_BOX_SLACK),
                           trc_load(node + (size_t)TRC_BVH_CHILDREN_ROW * TRC_LANES)));
}

TRC_INLINE trc_record splat_record(const float *numbers)
{
    return (trc_record){trc_vectors_broadcast(numbers), trc_broadcast(numbers[3])};
}

/* Intersects a whole packet with one primitive, and returns whether any ray hit it before its
 * t_max. A shadow ray that is fully blocked gets a t_max of 0, which ends its traversal. */
TRC_INLINE bool test_packet(traversal *t, traversal_mode mode, int packet, int32_t number,
                            trc_primitive_type type)
{
    trc_ray_batch *batch = t->batch;
    const float *numbers = (const float *)&t->tables->primitives[number];
    trc_primitives primitive = {splat_record(numbers), splat_record(numbers + 4),
                                splat_record(numbers + 8), trc_broadcast_int(number)};
    trc_floats distance =
        trc_intersect_primitives(type, &batch->rays[packet], &t->frames[packet], &primitive);
    trc_floats *t_max = &batch->t_max[packet];
    trc_mask nearer = trc_less(distance, *t_max);
    /* A primitive that many of the rays hit was worth testing, so refund some of the cost. */
    uint32_t met =
        trc_movemask(trc_less(distance, trc_broadcast(TRC_MISS))) & batch->wanted[packet];
    t->beam_cost[packet] -= __builtin_popcount(met) * 4 / TRC_LANES;
    if (mode.shadows) {
        float transmittance = trc_transmittance_of(t->tables, number);
        batch->transmittance[packet] *=
            trc_select(nearer, trc_broadcast(transmittance), trc_broadcast(1));
        *t_max =
            trc_select_or_zero(trc_less(trc_broadcast(0), batch->transmittance[packet]), *t_max);
    } else {
        trc_keep_closest_hit(distance, primitive.number, t_max, &batch->primitives[packet]);
    }
    return trc_any(nearer);
}

/* Intersects the beams' candidates, and shortens the beams that hit any. */
static void test_packets(traversal *t, traversal_mode mode, int count)
{
    uint64_t shortened = 0;
    for (int i = 0; i < count; i++) {
        int packet = t->candidates.ids[i];
        int32_t number = t->candidates.primitives[i];
        shortened |=
            (uint64_t)test_packet(t, mode, packet, number, trc_primitive_type_of(t->tables, number))
            << packet;
    }
    for (; shortened; shortened &= shortened - 1) {
        int packet = __builtin_ctzll(shortened);
        t->beam_t_max[packet] = trc_reduce_max(t->batch->t_max[packet]);
    }
}

TRC_INLINE trc_rays gather_rays(const traversal *t, trc_ints ray, trc_floats *t_max)
{
    trc_record origin = trc_read_record(t->records, sizeof *t->records, ray, 0);
    trc_record direction = trc_read_record(t->records, sizeof *t->records, ray, 1);
    *t_max = direction.w;
    return (trc_rays){origin.xyz, direction.xyz, trc_to_bits(origin.w)};
}

/* Applies hits to their rays one at a time, since a ray may be in several pairs. */
static void record_hits(traversal *t, traversal_mode mode, const pairs *hits,
                        const float *distances, int count)
{
    float *t_max = (float *)t->batch->t_max, *transmittance = (float *)t->batch->transmittance;
    int32_t *nearest = (int32_t *)t->batch->primitives;
    for (int i = 0; mode.shadows && i < count; i++) {
        int32_t ray = hits->ids[i];
        float passed = trc_transmittance_of(t->tables, hits->primitives[i]);
        bool between = distances[i] < t_max[ray];
        transmittance[ray] *= between ? passed : 1;
        t_max[ray] *= (float)(transmittance[ray] > 0);
    }
    /* Positive floats sort as their bits do, so one 64-bit comparison finds the closer hit and
     * gives a tie to the lower primitive. */
    for (int i = 0; !mode.shadows && i < count; i++) {
        int32_t ray = hits->ids[i];
        uint32_t bits[2];
        memcpy(&bits[0], &t_max[ray], sizeof *bits);
        memcpy(&bits[1], &distances[i], sizeof *bits);
        uint64_t old = (uint64_t)bits[0] << 32 | (uint32_t)nearest[ray];
        uint64_t now = (uint64_t)bits[1] << 32 | (uint32_t)hits->primitives[i];
        now = now < old ? now : old;
        bits[0] = (uint32_t)(now >> 32);
        memcpy(&t_max[ray], &bits[0], sizeof *bits);
        memcpy(&t->records[ray].t_max, &bits[0], sizeof *bits);
        nearest[ray] = (int32_t)now;
    }
}

/* Intersects pairs whose primitives are all of `type`, one pair to a lane. */
TRC_INLINE void test_pairs(traversal *t, traversal_mode mode, trc_primitive_type type, pairs *pairs,
                           int count)
{
    float distances[MAX_PAIRS + 2 * TRC_LANES];
    int hits = 0;
    trc_store(pairs->ids + count, trc_broadcast_int(pairs->ids[0]));
    trc_store(pairs->primitives + count, trc_broadcast_int(pairs->primitives[0]));
    for (int i = 0; i < count; i += TRC_LANES) {
        trc_ints ray = trc_to_bits(trc_load(pairs->ids + i));
        trc_floats t_max;
        trc_rays rays = gather_rays(t, ray, &t_max);
        trc_ray_frame frame = trc_ray_frame_of(&rays);
        trc_primitives primitives =
            trc_read_primitives(t->tables, trc_to_bits(trc_load(pairs->primitives + i)));
        trc_floats distance = trc_intersect_primitives(type, &rays, &frame, &primitives);
        uint32_t bits = trc_movemask(
            trc_less(distance, trc_min(t_max * TRC_BOX_SLACK, trc_broadcast(TRC_MISS))) &
            trc_less_ints(trc_lane_numbers(), trc_broadcast_int(count - i)));
        append(pairs->ids, hits, bits, ray);
        append(pairs->primitives, hits, bits, primitives.number);
        append((int32_t *)distances, hits, bits, trc_to_bits(distance));
        hits += __builtin_popcount(bits);
    }
    record_hits(t, mode, pairs, distances, hits);
}

/* Sorts the single rays' candidates by type, unless the world has only one, and intersects them. */
static void test_pairs_by_type(traversal *t, traversal_mode mode, int count)
{
    const trc_world_tables *tables = t->tables;
    const int32_t firsts[] = {0, tables->first_sphere, tables->first_cone, tables->first_plane};
#pragma GCC unroll 3
    for (trc_primitive_type type = TRC_TRIANGLE; type < TRC_PLANE; type++) {
        int32_t size = firsts[type + 1] - firsts[type];
        bool alone = size == tables->first_plane;
        int sorted = alone ? count : 0;
        for (int i = 0; size && !alone && i < count; i += TRC_LANES) {
            trc_ints numbers = trc_to_bits(trc_load(t->candidates.primitives + i));
            uint32_t bits =
                trc_movemask(trc_less_ints(trc_broadcast_int(firsts[type] - 1), numbers) &
                             trc_less_ints(numbers, trc_broadcast_int(firsts[type + 1])) &
                             trc_less_ints(trc_lane_numbers(), trc_broadcast_int(count - i)));
            append(t->sorted.ids, sorted, bits, trc_to_bits(trc_load(t->candidates.ids + i)));
            append(t->sorted.primitives, sorted, bits, numbers);
            sorted += __builtin_popcount(bits);
        }
        if (sorted)
            test_pairs(t, mode, type, alone ? &t->candidates : &t->sorted, sorted);
    }
}

TRC_INLINE void test_candidates(traversal *t, traversal_mode mode, int count)
{
    for (int i = 0; t->tables->count > CACHED_PRIMITIVES && i < count; i++) {
        const trc_primitive *primitive = &t->tables->primitives[t->candidates.primitives[i]];
        __builtin_prefetch(primitive);
        __builtin_prefetch(&primitive->corners[2].point);
    }
    if (count && mode.beams)
        test_packets(t, mode, count);
    else if (count)
        test_pairs_by_type(t, mode, count);
}

/* Visits one node with each of `count` active rays or beams. Returns how many are still active. */
TRC_INLINE int run_round(traversal *t, traversal_mode mode, int count)
{
    const float *nodes = t->tables->nodes;
    int32_t *stacks = t->stacks;
    int stride = trc_traversal_stack_stride(t->tables), kept = 0, candidates = 0;
    for (int i = 0; i < count; i++) {
        int id = t->active[i] & UINT16_MAX, height = (t->active[i] >> 16) - 1;
        int32_t *stack = stacks + (ptrdiff_t)id * stride;
        const float *node = nodes + (size_t)stack[height] * TRC_BVH_NODE_ROWS * TRC_LANES;
        trc_ints children = intersect_children(t, mode, id, node);
        const uint8_t *orders = (const uint8_t *)(node + (size_t)TRC_BVH_ORDERS_ROW * TRC_LANES);
        /* The children are pushed from far to near, so that the nearest is visited next. */
        trc_ints ordered =
            trc_permute(children, trc_load_bytes(orders + (t->octants[id] & UINT8_MAX)));
        uint32_t inner = trc_movemask(trc_less_ints(trc_broadcast_int(0), ordered));
        uint32_t leaves = trc_movemask(trc_less_ints(children, trc_broadcast_int(0)));
        append(stack, height, inner, ordered);
        append(t->candidates.primitives, candidates, leaves, ~children);
        trc_store(t->candidates.ids + candidates, trc_broadcast_int(id));
        height += __builtin_popcount(inner);
        candidates += __builtin_popcount(leaves);
        if (mode.beams)
            t->beam_cost[id] += __builtin_popcount(inner) + __builtin_popcount(leaves);
        t->active[kept] = id | height << 16;
        kept += height > 0;
        if (candidates > MAX_PAIRS) {
            test_candidates(t, mode, candidates);
            candidates = 0;
        }
    }
    test_candidates(t, mode, candidates);
    return kept;
}

/* Runs rounds from the root until no ray or beam is active. It drops those that are fully blocked,
 * and beams that exceed their budget. */
TRC_INLINE void traverse_active(traversal *t, traversal_mode mode, int count)
{
    int stride = trc_traversal_stack_stride(t->tables);
    for (int i = 0; i < count; i++) {
        t->stacks[(ptrdiff_t)t->active[i] * stride] = 0;
        t->active[i] |= 1 << 16;
    }
    const float *t_max = mode.beams ? t->beam_t_max : (const float *)t->batch->t_max;
    while (count) {
        count = run_round(t, mode, count);
        if (!mode.beams && !mode.shadows)
            continue;
        int kept = 0;
        for (int i = 0; i < count; i++) {
            t->active[kept] = t->active[i];
            int id = t->active[kept] & UINT16_MAX;
            kept += (t_max[id] > 0) & (!mode.beams || t->beam_cost[id] <= BEAM_BUDGET);
        }
        count = kept;
    }
}

/* Returns each ray's octant as four ready-made offsets into a node. Byte 0 is where that octant's
 * order of children starts. Bytes 1 to 3 are, for x, y and z, how many floats the near planes lie
 * past the low planes. */
TRC_INLINE trc_ints octants_of(const trc_floats inverse_directions[3])
{
    trc_ints octants = {0};
    for (int axis = 0; axis < 3; axis++) {
        trc_ints negative = trc_to_bits(inverse_directions[axis]) >> 31;
        int32_t order_offset = TRC_LANES << axis, plane_offset = 3 * TRC_LANES << (8 + 8 * axis);
        octants |= negative & (order_offset | plane_offset);
    }
    return octants;
}

TRC_INLINE trc_floats permute(trc_floats x, trc_ints lanes)
{
    return trc_from_bits(trc_permute(trc_to_bits(x), lanes));
}

/* Sets up a beam that bounds a packet's rays. Returns false, and does nothing, unless they are
 * nearly parallel and all in one octant. */
TRC_INLINE bool start_beam(traversal *t, int packet)
{
    const trc_rays *rays = &t->batch->rays[packet];
    const trc_floats origins[3] = {rays->origin.x, rays->origin.y, rays->origin.z};
    const trc_floats inverse_directions[3] = {trc_inverse_direction(rays->direction.x),
                                              trc_inverse_direction(rays->direction.y),
                                              trc_inverse_direction(rays->direction.z)};
    uint32_t wanted = t->batch->wanted[packet];
    trc_ints octants = octants_of(inverse_directions);
    int32_t octant = octants[__builtin_ctz(wanted)];
    if (wanted & ~trc_movemask(trc_equal_ints(octants, trc_broadcast_int(octant))))
        return false;
    trc_ints first = trc_broadcast_int(__builtin_ctz(wanted));
    trc_vectors lead = {permute(rays->direction.x, first), permute(rays->direction.y, first),
                        permute(rays->direction.z, first)};
    if (wanted &
        trc_movemask(trc_less(trc_vectors_dot(lead, rays->direction), trc_broadcast(BEAM_COSINE))))
        return false;
    trc_ints lanes = trc_select_ints(trc_mask_from_bits(wanted), trc_lane_numbers(), first);
    for (int axis = 0; axis < 3; axis++) {
        float sign = octant & TRC_LANES << axis ? -1 : 1;
        trc_floats origin = permute(origins[axis] * sign, lanes);
        trc_floats inverse = permute(trc_abs(inverse_directions[axis]), lanes);
        float min_inverse = trc_reduce_min(inverse), max_inverse = trc_reduce_max(inverse);
        t->entries.inverse_directions[axis][packet] = sign * min_inverse;
        t->entries.offsets[axis][packet] = trc_reduce_max(origin) * min_inverse;
        t->exits.inverse_directions[axis][packet] = sign * max_inverse;
        t->exits.offsets[axis][packet] = trc_reduce_min(origin) * max_inverse;
    }
    t->octants[packet] = octant;
    t->beam_t_max[packet] = trc_reduce_max(t->batch->t_max[packet]);
    t->beam_cost[packet] = 0;
    return true;
}

/* Sets up a packet's rays to be traversed one by one. */
TRC_INLINE void start_rays(traversal *t, int packet)
{
    const trc_rays *rays = &t->batch->rays[packet];
    const trc_floats origins[3] = {rays->origin.x, rays->origin.y, rays->origin.z};
    const trc_floats directions[3] = {rays->direction.x, rays->direction.y, rays->direction.z};
    trc_floats inverse_directions[3];
    trc_ints fields[2][4] = {{[3] = rays->start}, {[3] = trc_to_bits(t->batch->t_max[packet])}};
    ptrdiff_t first = (ptrdiff_t)packet * TRC_LANES;
    for (int axis = 0; axis < 3; axis++) {
        inverse_directions[axis] = trc_inverse_direction(directions[axis]);
        trc_store(t->entries.inverse_directions[axis] + first,
                  trc_to_bits(inverse_directions[axis]));
        trc_store(t->entries.offsets[axis] + first,
                  trc_to_bits(origins[axis] * inverse_directions[axis]));
        fields[0][axis] = trc_to_bits(origins[axis]);
        fields[1][axis] = trc_to_bits(directions[axis]);
    }
    trc_store(t->octants + first, octants_of(inverse_directions));
    for (ptrdiff_t half = 0; half < 2; half++) {
        trc_ints quads[4];
        trc_transpose_records(fields[half], quads);
        for (ptrdiff_t lane = 0; lane < TRC_LANES; lane++)
            memcpy((char *)&t->records[first + lane] + 16 * half,
                   (const char *)&quads[lane & 3] + 16 * (lane / 4), 16);
    }
}

/* Traces beams first, then single rays for the packets that remain, and last the unbounded
 * planes. */
TRC_INLINE void traverse(const trc_world_tables *tables, trc_ray_batch *batch, int32_t *stacks,
                         bool shadows)
{
    traversal t;
    t.tables = tables, t.batch = batch, t.stacks = stacks;
    int count = 0;
    for (int packet = 0; packet < batch->count; packet++) {
        trc_mask wanted = trc_mask_from_bits(batch->wanted[packet]);
        batch->t_max[packet] = trc_select_or_zero(wanted, batch->t_max[packet]);
        if (shadows)
            batch->transmittance[packet] = trc_select_or_zero(wanted, trc_broadcast(1));
        else
            batch->primitives[packet] = trc_broadcast_int(-1);
        t.beam_cost[packet] = batch->wanted[packet] ? UNTRIED : 0;
        if (!batch->beam_backoff && __builtin_popcount(batch->wanted[packet]) > TRC_LANES / 4 &&
            start_beam(&t, packet)) {
            t.frames[packet] = trc_ray_frame_of(&batch->rays[packet]);
            t.active[count++] = packet;
        }
    }
    traverse_active(&t, (traversal_mode){true, shadows}, count);
    int beams = count, failed = 0;
    count = 0;
    for (int packet = 0; packet < batch->count; packet++) {
        if (t.beam_cost[packet] <= BEAM_BUDGET)
            continue;
        uint32_t open = trc_movemask(trc_less(trc_broadcast(0), batch->t_max[packet]));
        failed += t.beam_cost[packet] != UNTRIED;
        /* The open rays will hit the beam's translucent surfaces again, so their transmittance
         * restarts at 1. */
        if (shadows)
            batch->transmittance[packet] = trc_select(trc_mask_from_bits(open), trc_broadcast(1),
                                                      batch->transmittance[packet]);
        start_rays(&t, packet);
        append(t.active, count, open, trc_lane_numbers() + packet * TRC_LANES);
        count += __builtin_popcount(open);
    }
    traverse_active(&t, (traversal_mode){false, shadows}, count);
    /* Beams keep failing where triangles are smaller than pixels, so stop trying for a while. */
    batch->beam_backoff =
        2 * failed > beams ? BEAM_BACKOFF : batch->beam_backoff - (batch->beam_backoff > 0);
    for (int32_t plane = tables->first_plane; plane < tables->count; plane++)
        for (int packet = 0; packet < batch->count; packet++)
            test_packet(&t, (traversal_mode){true, shadows}, packet, plane, TRC_PLANE);
}

void TRC_KERNEL(trc_find_closest_hits)(const trc_world_tables *tables, trc_ray_batch *batch,
                                       int32_t *stacks)
{
    traverse(tables, batch, stacks, false);
}

void TRC_KERNEL(trc_find_transmittance)(const trc_world_tables *tables, trc_ray_batch *batch,
                                        int32_t *stacks)
{
    traverse(tables, batch, stacks, true);
}
