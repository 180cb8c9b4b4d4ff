/* The wavefront solver: a bucket queue (Dial, 1969) that stops when a pull has all it needs, and
 * goes on from there when a drag needs more. */
#include "chainmail/propagate/timestamps.h"

#include <math.h>
#include <stdlib.h>

typedef struct arrival {
    int32_t node, key;
} arrival;

enum { BATCH = 64 };

int trc_equivalent_direction(const trc_lattice *lattice, int direction)
{
    bool reversible = true, isotropic = true;
    for (int kind = 1; kind < lattice->kind_count; kind++) {
        const float(*half)[TRC_KINDS] = lattice->half_limits;
        reversible &= half[TRC_STRETCH][kind] == half[TRC_COMPRESSION][kind];
        isotropic &= half[TRC_STRETCH][kind] == half[TRC_SHEAR][kind];
    }
    return !reversible ? direction : isotropic ? 0 : direction & ~1;
}

static void tabulate_costs(trc_timestamps *stamps, int direction)
{
    const trc_lattice *lattice = stamps->lattice;
    float least = INFINITY, most = 0;
    for (int step = 0; step < TRC_DIRECTIONS; step++) {
        /* A move pushes the tissue ahead of it, draws that behind, and shears that beside. */
        int limit = step == direction         ? TRC_COMPRESSION
                    : step == (direction ^ 1) ? TRC_STRETCH
                                              : TRC_SHEAR;
        for (int kind = 1; kind < lattice->kind_count; kind++) {
            float half = lattice->half_limits[limit][kind] * trc_link_length(lattice, step / 2);
            stamps->half_costs[step][kind] = half;
            least = half > 0 ? fminf(least, 2 * half) : least;
            most = fmaxf(most, 2 * half);
        }
    }
    /* No wider than the cheapest link, so that a node seldom waits twice; but the ring has to hold
     * the dearest. */
    stamps->buckets_per_length = most > 0 ? fmin(1.0 / least, (TRC_BUCKETS - 2.0) / most) : 1;
}

static bool enqueue(trc_timestamps *stamps, const arrival *arrivals, int count)
{
    for (int i = 0; i < count; i++) {
        uint64_t number = (int64_t)(trc_time_of(arrivals[i].key) * stamps->buckets_per_length);
        trc_list *bucket = &stamps->buckets[number % TRC_BUCKETS];
        if (bucket->count == bucket->capacity &&
            !trc_list_reserve(bucket, bucket->count + BATCH, sizeof(arrival)))
            return false;
        ((arrival *)bucket->items)[bucket->count++] = arrivals[i];
        stamps->reached[(uint32_t)arrivals[i].node / TRC_BRICK_WIDTH] = true;
    }
    stamps->waiting += count;
    return true;
}

trc_timestamps *trc_timestamps_create(const trc_lattice *lattice, const uint8_t *holders,
                                      const trc_grab *grab, int direction)
{
    trc_timestamps *stamps = calloc(1, sizeof *stamps);
    if (!stamps)
        return NULL;
    stamps->lattice = lattice;
    stamps->holders = holders;
    stamps->nearest_pin = INFINITY;
    stamps->passes = 1;
    tabulate_costs(stamps, direction);
    size_t margin = trc_node_margin(lattice);
    int32_t *keys = calloc(lattice->count + 2 * margin, sizeof *keys);
    stamps->keys = keys ? keys + margin : NULL;
    stamps->reached = calloc(lattice->count / TRC_BRICK_WIDTH, 1);
    bool fits = stamps->keys && stamps->reached;
    for (size_t i = 0; fits && i < grab->nodes.count; i++) {
        arrival start = {((const int32_t *)grab->nodes.items)[i], trc_key_of(0)};
        stamps->keys[start.node] = start.key;
        fits = enqueue(stamps, &start, 1);
    }
    if (fits)
        return stamps;
    trc_timestamps_destroy(stamps);
    return NULL;
}

/* Returns how many neighbours got an earlier time. Whether one does is as good as random, so this
 * has no branch on it. */
static int pass_on(trc_timestamps *stamps, const arrival *arrivals, size_t count,
                   arrival *restrict improved)
{
    const trc_lattice *lattice = stamps->lattice;
    const uint8_t *kinds = lattice->kinds, *all_links = lattice->links, *holders = stamps->holders;
    int32_t *restrict keys = stamps->keys;
    ptrdiff_t row = lattice->steps[1], slice = lattice->steps[2];
    const ptrdiff_t steps[TRC_DIRECTIONS] = {-1, 1, -row, row, -slice, slice};
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        ptrdiff_t node = arrivals[i].node;
        float time = trc_time_of(keys[node]);
        if (holders[node] == TRC_PINNED) {
            stamps->nearest_pin = time < stamps->nearest_pin ? time : stamps->nearest_pin;
            continue;
        }
        int links = all_links[node], kind = kinds[node];
#pragma GCC unroll 6
        for (int step = 0; step < TRC_DIRECTIONS; step++) {
            ptrdiff_t other = node + steps[step];
            const float *half = stamps->half_costs[step];
            int32_t key =
                trc_key_of(time + (half[kind] + half[kinds[other]])) & -(links >> step & 1);
            int32_t known = keys[other];
            keys[other] = key > known ? key : known;
            improved[found] = (arrival){(int32_t)other, key};
            found += key > known;
        }
    }
    return (int)found;
}

static bool empty_bucket(trc_timestamps *stamps, trc_list *bucket)
{
    arrival current[BATCH] = {0}, improved[TRC_DIRECTIONS * BATCH];
    /* Links that cost little put nodes back into this bucket. */
    for (size_t next = 0; next < bucket->count;) {
        size_t count = 0;
        for (; count < BATCH && next < bucket->count; next++) {
            current[count] = ((const arrival *)bucket->items)[next];
            count += stamps->keys[current[count].node] == current[count].key;
        }
        if (!enqueue(stamps, improved, pass_on(stamps, current, count, improved)))
            return false;
    }
    stamps->waiting -= bucket->count;
    bucket->count = 0;
    return true;
}

bool trc_timestamps_spread(trc_timestamps *stamps, float move, float margin)
{
    for (; stamps->waiting; stamps->next_bucket++) {
        /* A little further, so that rounding cannot let an unfinished time count. */
        double reach = 1.001 * ((double)fminf(move, stamps->nearest_pin) + margin);
        if ((double)stamps->next_bucket > reach * stamps->buckets_per_length)
            break;
        if (!empty_bucket(stamps, &stamps->buckets[stamps->next_bucket % TRC_BUCKETS]))
            return false;
    }
    return true;
}

void trc_timestamps_destroy(trc_timestamps *stamps)
{
    if (!stamps)
        return;
    for (int i = 0; i < TRC_BUCKETS; i++)
        trc_list_free(&stamps->buckets[i]);
    if (stamps->keys)
        free(stamps->keys - trc_node_margin(stamps->lattice));
    free(stamps->reached);
    free(stamps);
}
