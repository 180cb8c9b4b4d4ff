/* A walk tests a ray against all of a node's children at once, one to a lane (Fuetterling et al.,
 * 2017). The rays of a batch take one step each in turn, and the primitives that they come near are
 * tested together after each round. So no branch depends on a ray, and no step waits for the last.
 *
 * A packet whose rays run side by side first walks as one beam, by interval arithmetic (Boulos,
 * Wald and Shirley, 2006). If the beam meets too much, its rays start again singly. */
#include "raytrace/traversal/batch.h"

#include <math.h>

enum { MOST_PAIRS = 1024, BEAM_BUDGET = 48 + 3 * TRC_LANES, UNTRIED = 1 << 20, BEAMLESS_WALKS = 8 };

/* With more, it pays to ask for all of a round's before any is tested. */
enum { CACHED_PRIMITIVES = 1 << 18 };

static const float BEAM_COSINE = 0.998F;

/* A ray or a beam crosses a plane at its coordinate x pace - delay. */
typedef struct crossings {
    float paces[3][TRC_BATCH], delays[3][TRC_BATCH];
} crossings;

typedef struct pairs {
    int32_t walkers[MOST_PAIRS + 2 * TRC_LANES], primitives[MOST_PAIRS + 2 * TRC_LANES];
} pairs;

/* A ray, in the form in which it is gathered. */
typedef struct record {
    float origin[3];
    int32_t start;
    float direction[3], reach;
} record;

typedef struct walk {
    crossings entries, exits; /* they differ only for beams */
    int32_t octants[TRC_BATCH];
    float beam_reach[TRC_PACKETS];
    int32_t spent[TRC_PACKETS];
    trc_ray_frame frames[TRC_PACKETS];
    record records[TRC_BATCH];
    /* Of each that is still walking, its number and, from bit 16 up, its count of waiting nodes. */
    int32_t walking[TRC_BATCH + TRC_LANES];
    pairs near, sorted;
    const trc_tables *tables;
    trc_batch *batch;
    int32_t *stacks;
} walk;

typedef struct manner {
    bool beams, shadows;
} manner;

TRC_INLINE void append(int32_t *list, int count, uint32_t bits, trc_ints items)
{
    trc_store(list + count, trc_compress(bits, items));
}

/* The children that the walker meets; zero for the rest. */
TRC_INLINE trc_ints meet_children(const walk *w, manner how, int walker, const float *node)
{
    const crossings *entries = &w->entries, *exits = how.beams ? &w->exits : entries;
    trc_floats near[3], far[3];
    for (size_t axis = 0; axis < 3; axis++) {
        size_t flip = (size_t)(w->octants[walker] >> (8 + 8 * axis) & 255);
        near[axis] = trc_load(node + axis * TRC_LANES + flip) * entries->paces[axis][walker] -
                     entries->delays[axis][walker];
        far[axis] = trc_load(node + (axis + 3) * TRC_LANES - flip) * exits->paces[axis][walker] -
                    exits->delays[axis][walker];
    }
    float reach = how.beams ? w->beam_reach[walker] : ((const float *)w->batch->reach)[walker];
    trc_floats entry = trc_max(trc_max(near[0], near[1]), trc_max(near[2], trc_splat(0)));
    trc_floats exit = trc_min(trc_min(far[0], far[1]), trc_min(far[2], trc_splat(reach)));
    return trc_to_bits(trc_keep(trc_less(entry, exit * TRC_BOX_SLACK),
                                trc_load(node + (size_t)TRC_CHILDREN_ROW * TRC_LANES)));
}

TRC_INLINE trc_record spread_record(const float *numbers)
{
    return (trc_record){trc_vectors_splat(numbers), trc_splat(numbers[3])};
}

/* A ray that lets no light through has no reach left. */
TRC_INLINE bool test_packet(walk *w, manner how, int packet, int32_t number, trc_kind kind)
{
    trc_batch *batch = w->batch;
    const float *numbers = (const float *)&w->tables->primitives[number];
    trc_primitives primitive = {spread_record(numbers), spread_record(numbers + 4),
                                spread_record(numbers + 8), trc_splat_int(number)};
    trc_floats distance = trc_meet(kind, &batch->rays[packet], &w->frames[packet], &primitive);
    trc_floats *reach = &batch->reach[packet];
    trc_mask nearer = trc_less(distance, *reach);
    /* A test that many of the rays needed is no waste. */
    uint32_t met = trc_bits(trc_less(distance, trc_splat(TRC_MISS))) & batch->wanted[packet];
    w->spent[packet] -= __builtin_popcount(met) * 4 / TRC_LANES;
    if (how.shadows) {
        float clarity = trc_clarity_of(w->tables, number);
        batch->clarity[packet] *= trc_select(nearer, trc_splat(clarity), trc_splat(1));
        *reach = trc_keep(trc_less(trc_splat(0), batch->clarity[packet]), *reach);
    } else {
        trc_keep_nearer(distance, primitive.number, reach, &batch->primitives[packet]);
    }
    return trc_any(nearer);
}

static void test_packets(walk *w, manner how, int count)
{
    uint64_t shortened = 0;
    for (int i = 0; i < count; i++) {
        int packet = w->near.walkers[i];
        int32_t number = w->near.primitives[i];
        shortened |= (uint64_t)test_packet(w, how, packet, number, trc_kind_of(w->tables, number))
                     << packet;
    }
    for (; shortened; shortened &= shortened - 1) {
        int packet = __builtin_ctzll(shortened);
        w->beam_reach[packet] = trc_greatest(w->batch->reach[packet]);
    }
}

TRC_INLINE trc_rays gather_rays(const walk *w, trc_ints ray, trc_floats *reach)
{
    trc_record origin = trc_fetch(w->records, sizeof *w->records, ray, 0);
    trc_record direction = trc_fetch(w->records, sizeof *w->records, ray, 1);
    *reach = direction.w;
    return (trc_rays){origin.xyz, direction.xyz, trc_to_bits(origin.w)};
}

static void record_hits(walk *w, manner how, const pairs *hits, const float *distances, int count)
{
    float *reach = (float *)w->batch->reach, *clarity = (float *)w->batch->clarity;
    int32_t *nearest = (int32_t *)w->batch->primitives;
    for (int i = 0; how.shadows && i < count; i++) {
        int32_t ray = hits->walkers[i];
        float passed = trc_clarity_of(w->tables, hits->primitives[i]);
        bool between = distances[i] < reach[ray];
        clarity[ray] *= between ? passed : 1;
        reach[ray] *= (float)(clarity[ray] > 0);
    }
    /* Positive floats are in the order of their bits, and a tie goes to the lower number. */
    for (int i = 0; !how.shadows && i < count; i++) {
        int32_t ray = hits->walkers[i];
        uint32_t bits[2];
        memcpy(&bits[0], &reach[ray], sizeof *bits);
        memcpy(&bits[1], &distances[i], sizeof *bits);
        uint64_t old = (uint64_t)bits[0] << 32 | (uint32_t)nearest[ray];
        uint64_t now = (uint64_t)bits[1] << 32 | (uint32_t)hits->primitives[i];
        now = now < old ? now : old;
        bits[0] = (uint32_t)(now >> 32);
        memcpy(&reach[ray], &bits[0], sizeof *bits);
        memcpy(&w->records[ray].reach, &bits[0], sizeof *bits);
        nearest[ray] = (int32_t)now;
    }
}

TRC_INLINE void test_pairs(walk *w, manner how, trc_kind kind, pairs *pairs, int count)
{
    float distances[MOST_PAIRS + 2 * TRC_LANES];
    int hits = 0;
    trc_store(pairs->walkers + count, trc_splat_int(pairs->walkers[0]));
    trc_store(pairs->primitives + count, trc_splat_int(pairs->primitives[0]));
    for (int i = 0; i < count; i += TRC_LANES) {
        trc_ints ray = trc_to_bits(trc_load(pairs->walkers + i));
        trc_floats reach;
        trc_rays rays = gather_rays(w, ray, &reach);
        trc_ray_frame frame = trc_frame_of(&rays);
        trc_primitives primitives =
            trc_fetch_primitives(w->tables, trc_to_bits(trc_load(pairs->primitives + i)));
        trc_floats distance = trc_meet(kind, &rays, &frame, &primitives);
        uint32_t bits =
            trc_bits(trc_less(distance, trc_min(reach * TRC_BOX_SLACK, trc_splat(TRC_MISS))) &
                     trc_below(trc_lane_numbers(), trc_splat_int(count - i)));
        append(pairs->walkers, hits, bits, ray);
        append(pairs->primitives, hits, bits, primitives.number);
        append((int32_t *)distances, hits, bits, trc_to_bits(distance));
        hits += __builtin_popcount(bits);
    }
    record_hits(w, how, pairs, distances, hits);
}

static void test_pairs_by_kind(walk *w, manner how, int count)
{
    const trc_tables *tables = w->tables;
    const int32_t firsts[] = {0, tables->first_sphere, tables->first_cone, tables->first_plane};
#pragma GCC unroll 3
    for (trc_kind kind = TRC_TRIANGLE; kind < TRC_PLANE; kind++) {
        int32_t size = firsts[kind + 1] - firsts[kind];
        bool alone = size == tables->first_plane;
        int sorted = alone ? count : 0;
        for (int i = 0; size && !alone && i < count; i += TRC_LANES) {
            trc_ints numbers = trc_to_bits(trc_load(w->near.primitives + i));
            uint32_t bits = trc_bits(trc_below(trc_splat_int(firsts[kind] - 1), numbers) &
                                     trc_below(numbers, trc_splat_int(firsts[kind + 1])) &
                                     trc_below(trc_lane_numbers(), trc_splat_int(count - i)));
            append(w->sorted.walkers, sorted, bits, trc_to_bits(trc_load(w->near.walkers + i)));
            append(w->sorted.primitives, sorted, bits, numbers);
            sorted += __builtin_popcount(bits);
        }
        if (sorted)
            test_pairs(w, how, kind, alone ? &w->near : &w->sorted, sorted);
    }
}

TRC_INLINE void test_near(walk *w, manner how, int count)
{
    for (int i = 0; w->tables->count > CACHED_PRIMITIVES && i < count; i++) {
        const trc_primitive *primitive = &w->tables->primitives[w->near.primitives[i]];
        __builtin_prefetch(primitive);
        __builtin_prefetch(&primitive->corners[2].point);
    }
    if (count && how.beams)
        test_packets(w, how, count);
    else if (count)
        test_pairs_by_kind(w, how, count);
}

/* Takes one step with each that is walking, and gives how many still are. */
TRC_INLINE int take_round(walk *w, manner how, int count)
{
    const float *nodes = w->tables->nodes;
    int32_t *stacks = w->stacks;
    int stride = trc_stack_stride(w->tables), kept = 0, near = 0;
    for (int i = 0; i < count; i++) {
        int walker = w->walking[i] & UINT16_MAX, waiting = (w->walking[i] >> 16) - 1;
        int32_t *stack = stacks + (ptrdiff_t)walker * stride;
        const float *node = nodes + (size_t)stack[waiting] * TRC_NODE_ROWS * TRC_LANES;
        trc_ints children = meet_children(w, how, walker, node);
        const uint8_t *orders = (const uint8_t *)(node + (size_t)TRC_ORDERS_ROW * TRC_LANES);
        trc_ints ordered =
            trc_permute(children, trc_load_bytes(orders + (w->octants[walker] & UINT8_MAX)));
        uint32_t inner = trc_bits(trc_below(trc_splat_int(0), ordered));
        uint32_t leaves = trc_bits(trc_below(children, trc_splat_int(0)));
        append(stack, waiting, inner, ordered);
        append(w->near.primitives, near, leaves, ~children);
        trc_store(w->near.walkers + near, trc_splat_int(walker));
        waiting += __builtin_popcount(inner);
        near += __builtin_popcount(leaves);
        if (how.beams)
            w->spent[walker] += __builtin_popcount(inner) + __builtin_popcount(leaves);
        w->walking[kept] = walker | waiting << 16;
        kept += waiting > 0;
        if (near > MOST_PAIRS) {
            test_near(w, how, near);
            near = 0;
        }
    }
    test_near(w, how, near);
    return kept;
}

TRC_INLINE void walk_all(walk *w, manner how, int count)
{
    int stride = trc_stack_stride(w->tables);
    for (int i = 0; i < count; i++) {
        w->stacks[(ptrdiff_t)w->walking[i] * stride] = 0;
        w->walking[i] |= 1 << 16;
    }
    const float *reach = how.beams ? w->beam_reach : (const float *)w->batch->reach;
    while (count) {
        count = take_round(w, how, count);
        if (!how.beams && !how.shadows)
            continue;
        int kept = 0;
        for (int i = 0; i < count; i++) {
            int walker = (w->walking[kept] = w->walking[i]) & UINT16_MAX;
            kept += (reach[walker] > 0) & (!how.beams || w->spent[walker] <= BEAM_BUDGET);
        }
        count = kept;
    }
}

/* The low byte is where the octant's order starts, and each further byte is how many floats an
 * axis's near side lies past its low side. */
TRC_INLINE trc_ints octants_of(const trc_floats paces[3])
{
    trc_ints octants = {0};
    for (int axis = 0; axis < 3; axis++)
        octants |=
            trc_to_bits(paces[axis]) >> 31 & (TRC_LANES << axis | 3 * TRC_LANES << (8 + 8 * axis));
    return octants;
}

TRC_INLINE trc_floats permute(trc_floats x, trc_ints lanes)
{
    return trc_from_bits(trc_permute(trc_to_bits(x), lanes));
}

/* False unless the packet's rays are nearly parallel, and all in one octant. */
TRC_INLINE bool start_beam(walk *w, int packet)
{
    const trc_rays *rays = &w->batch->rays[packet];
    const trc_floats origins[3] = {rays->origin.x, rays->origin.y, rays->origin.z};
    const trc_floats paces[3] = {trc_pace(rays->direction.x), trc_pace(rays->direction.y),
                                 trc_pace(rays->direction.z)};
    uint32_t wanted = w->batch->wanted[packet];
    trc_ints octants = octants_of(paces);
    int32_t octant = octants[__builtin_ctz(wanted)];
    if (wanted & ~trc_bits(trc_same(octants, trc_splat_int(octant))))
        return false;
    trc_ints first = trc_splat_int(__builtin_ctz(wanted));
    trc_vectors lead = {permute(rays->direction.x, first), permute(rays->direction.y, first),
                        permute(rays->direction.z, first)};
    if (wanted & trc_bits(trc_less(trc_vectors_dot(lead, rays->direction), trc_splat(BEAM_COSINE))))
        return false;
    trc_ints lanes = trc_select_ints(trc_mask_of(wanted), trc_lane_numbers(), first);
    for (int axis = 0; axis < 3; axis++) {
        float sign = octant & TRC_LANES << axis ? -1 : 1;
        trc_floats origin = permute(origins[axis] * sign, lanes);
        trc_floats pace = permute(trc_abs(paces[axis]), lanes);
        float slowest = trc_least(pace), fastest = trc_greatest(pace);
        w->entries.paces[axis][packet] = sign * slowest;
        w->entries.delays[axis][packet] = trc_greatest(origin) * slowest;
        w->exits.paces[axis][packet] = sign * fastest;
        w->exits.delays[axis][packet] = trc_least(origin) * fastest;
    }
    w->octants[packet] = octant;
    w->beam_reach[packet] = trc_greatest(w->batch->reach[packet]);
    w->spent[packet] = 0;
    return true;
}

TRC_INLINE void start_rays(walk *w, int packet)
{
    const trc_rays *rays = &w->batch->rays[packet];
    const trc_floats origins[3] = {rays->origin.x, rays->origin.y, rays->origin.z};
    const trc_floats directions[3] = {rays->direction.x, rays->direction.y, rays->direction.z};
    trc_floats paces[3];
    trc_ints fields[2][4] = {{[3] = rays->start}, {[3] = trc_to_bits(w->batch->reach[packet])}};
    ptrdiff_t first = (ptrdiff_t)packet * TRC_LANES;
    for (int axis = 0; axis < 3; axis++) {
        paces[axis] = trc_pace(directions[axis]);
        trc_store(w->entries.paces[axis] + first, trc_to_bits(paces[axis]));
        trc_store(w->entries.delays[axis] + first, trc_to_bits(origins[axis] * paces[axis]));
        fields[0][axis] = trc_to_bits(origins[axis]);
        fields[1][axis] = trc_to_bits(directions[axis]);
    }
    trc_store(w->octants + first, octants_of(paces));
    for (ptrdiff_t half = 0; half < 2; half++) {
        trc_ints quads[4];
        trc_split_records(fields[half], quads);
        for (ptrdiff_t lane = 0; lane < TRC_LANES; lane++)
            memcpy((char *)&w->records[first + lane] + 16 * half,
                   (const char *)&quads[lane & 3] + 16 * (lane / 4), 16);
    }
}

TRC_INLINE void find(const trc_tables *tables, trc_batch *batch, int32_t *stacks, bool shadows)
{
    walk w;
    w.tables = tables, w.batch = batch, w.stacks = stacks;
    int count = 0;
    for (int packet = 0; packet < batch->count; packet++) {
        trc_mask wanted = trc_mask_of(batch->wanted[packet]);
        batch->reach[packet] = trc_keep(wanted, batch->reach[packet]);
        if (shadows)
            batch->clarity[packet] = trc_keep(wanted, trc_splat(1));
        else
            batch->primitives[packet] = trc_splat_int(-1);
        w.spent[packet] = batch->wanted[packet] ? UNTRIED : 0;
        if (!batch->beamless && __builtin_popcount(batch->wanted[packet]) > TRC_LANES / 4 &&
            start_beam(&w, packet)) {
            w.frames[packet] = trc_frame_of(&batch->rays[packet]);
            w.walking[count++] = packet;
        }
    }
    walk_all(&w, (manner){true, shadows}, count);
    int beams = count, failed = 0;
    count = 0;
    for (int packet = 0; packet < batch->count; packet++) {
        if (w.spent[packet] <= BEAM_BUDGET)
            continue;
        uint32_t open = trc_bits(trc_less(trc_splat(0), batch->reach[packet]));
        failed += w.spent[packet] != UNTRIED;
        if (shadows) /* they will meet the same again */
            batch->clarity[packet] =
                trc_select(trc_mask_of(open), trc_splat(1), batch->clarity[packet]);
        start_rays(&w, packet);
        append(w.walking, count, open, trc_lane_numbers() + packet * TRC_LANES);
        count += __builtin_popcount(open);
    }
    walk_all(&w, (manner){false, shadows}, count);
    /* Where triangles are smaller than pixels, trying is what costs. */
    batch->beamless = 2 * failed > beams ? BEAMLESS_WALKS : batch->beamless - (batch->beamless > 0);
    for (int32_t plane = tables->first_plane; plane < tables->count; plane++)
        for (int packet = 0; packet < batch->count; packet++)
            test_packet(&w, (manner){true, shadows}, packet, plane, TRC_PLANE);
}

void TRC_KERNEL(trc_find_nearest)(const trc_tables *tables, trc_batch *batch, int32_t *stacks)
{
    find(tables, batch, stacks, false);
}

void TRC_KERNEL(trc_find_clarity)(const trc_tables *tables, trc_batch *batch, int32_t *stacks)
{
    find(tables, batch, stacks, true);
}
