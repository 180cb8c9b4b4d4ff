/* The wavefront method: Dijkstra's shortest paths with a bucket queue (Dial, 1969). It stops when a
 * pull has all that it needs, and resumes when a drag needs more. */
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
    for (int material = 1; material < lattice->material_count; material++) {
        const float(*half)[TRC_TISSUE_MATERIALS] = lattice->half_limits;
        reversible &= half[TRC_STRETCH][material] == half[TRC_COMPRESSION][material];
        isotropic &= half[TRC_STRETCH][material] == half[TRC_SHEAR][material];
    }
    return !reversible ? direction : isotropic ? 0 : direction & ~1;
}

static void tabulate_costs(trc_timestamps *timestamps, int direction)
{
    const trc_lattice *lattice = timestamps->lattice;
    float least = INFINITY, most = 0;
    for (int step = 0; step < TRC_DIRECTIONS; step++) {
        /* A move compresses the tissue ahead of it, stretches the tissue behind it, and shears the
         * tissue beside it. */
        int limit = step == direction         ? TRC_COMPRESSION
                    : step == (direction ^ 1) ? TRC_STRETCH
                                              : TRC_SHEAR;
        for (int material = 1; material < lattice->material_count; material++) {
            float half = lattice->half_limits[limit][material] * trc_link_length(lattice, step / 2);
            timestamps->half_costs[step][material] = half;
            least = half > 0 ? fminf(least, 2 * half) : least;
            most = fmaxf(most, 2 * half);
        }
    }
    /* A bucket should be no wider than the cheapest link, so that a node is seldom queued twice.
     * But the ring of buckets has to span the most expensive link. */
    timestamps->buckets_per_length =
        most > 0 ? fmin(1.0 / least, (TRC_WAVEFRONT_BUCKETS - 2.0) / most) : 1;
}

static bool enqueue(trc_timestamps *timestamps, const arrival *arrivals, int count)
{
    for (int i = 0; i < count; i++) {
        uint64_t number =
            (int64_t)(trc_timestamp_of(arrivals[i].key) * timestamps->buckets_per_length);
        trc_list *bucket = &timestamps->buckets[number % TRC_WAVEFRONT_BUCKETS];
        if (bucket->count == bucket->capacity &&
            !trc_list_reserve(bucket, bucket->count + BATCH, sizeof(arrival)))
            return false;
        ((arrival *)bucket->items)[bucket->count++] = arrivals[i];
        timestamps->reached[(uint32_t)arrivals[i].node / TRC_BRICK_WIDTH] = true;
    }
    timestamps->waiting += count;
    return true;
}

trc_timestamps *trc_timestamps_create(const trc_constraints *constraints, const trc_grab *grab,
                                      int direction)
{
    const trc_lattice *lattice = constraints->lattice;
    trc_timestamps *timestamps = calloc(1, sizeof *timestamps);
    if (!timestamps)
        return NULL;
    timestamps->lattice = lattice;
    timestamps->constraint_ids = constraints->ids;
    timestamps->nearest_pin = INFINITY;
    timestamps->passes = 1;
    tabulate_costs(timestamps, direction);
    size_t margin = trc_node_margin(lattice);
    int32_t *keys = calloc(lattice->count + 2 * margin, sizeof *keys);
    timestamps->keys = keys ? keys + margin : NULL;
    timestamps->reached = calloc(lattice->count / TRC_BRICK_WIDTH, 1);
    bool has_memory = timestamps->keys && timestamps->reached;
    for (size_t i = 0; has_memory && i < grab->nodes.count; i++) {
        arrival start = {((const int32_t *)grab->nodes.items)[i], trc_timestamp_key(0)};
        timestamps->keys[start.node] = start.key;
        has_memory = enqueue(timestamps, &start, 1);
    }
    if (has_memory)
        return timestamps;
    trc_timestamps_destroy(timestamps);
    return NULL;
}

/* Passes the times of `arrivals` on to their neighbours. It lists in `improved` those that got an
 * earlier time, and returns their number. Which ones do is unpredictable, so the loop does not
 * branch on it. */
static int pass_on(trc_timestamps *timestamps, const arrival *arrivals, size_t count,
                   arrival *restrict improved)
{
    const trc_lattice *lattice = timestamps->lattice;
    const uint8_t *materials = lattice->materials, *all_links = lattice->links,
                  *constraint_ids = timestamps->constraint_ids;
    int32_t *restrict keys = timestamps->keys;
    ptrdiff_t row = lattice->steps[1], slice = lattice->steps[2];
    const ptrdiff_t steps[TRC_DIRECTIONS] = {-1, 1, -row, row, -slice, slice};
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        ptrdiff_t node = arrivals[i].node;
        float time = trc_timestamp_of(keys[node]);
        if (constraint_ids[node] == TRC_PINNED) {
            timestamps->nearest_pin =
                time < timestamps->nearest_pin ? time : timestamps->nearest_pin;
            continue;
        }
        int links = all_links[node], material = materials[node];
#pragma GCC unroll 6
        for (int step = 0; step < TRC_DIRECTIONS; step++) {
            ptrdiff_t other = node + steps[step];
            const float *half = timestamps->half_costs[step];
            int32_t link_mask = -(links >> step & 1); /* all ones if the link is intact */
            int32_t key =
                trc_timestamp_key(time + (half[material] + half[materials[other]])) & link_mask;
            int32_t known = keys[other];
            keys[other] = key > known ? key : known;
            improved[found] = (arrival){(int32_t)other, key};
            found += key > known;
        }
    }
    return (int)found;
}

static bool empty_bucket(trc_timestamps *timestamps, trc_list *bucket)
{
    arrival current[BATCH] = {0}, improved[TRC_DIRECTIONS * BATCH];
    /* Links that cost little put nodes back into this bucket. */
    for (size_t next = 0; next < bucket->count;) {
        size_t count = 0;
        for (; count < BATCH && next < bucket->count; next++) {
            current[count] = ((const arrival *)bucket->items)[next];
            /* An entry is dropped if its node has since got an earlier time. */
            count += timestamps->keys[current[count].node] == current[count].key;
        }
        if (!enqueue(timestamps, improved, pass_on(timestamps, current, count, improved)))
            return false;
    }
    timestamps->waiting -= bucket->count;
    bucket->count = 0;
    return true;
}

bool trc_timestamps_spread(trc_timestamps *timestamps, float move, float margin)
{
    for (; timestamps->waiting; timestamps->next_bucket++) {
        /* Going 0.1% further keeps rounding from leaving a needed time unfinished. */
        double reach = 1.001 * ((double)fminf(move, timestamps->nearest_pin) + margin);
        if ((double)timestamps->next_bucket > reach * timestamps->buckets_per_length)
            break;
        if (!empty_bucket(timestamps,
                          &timestamps->buckets[timestamps->next_bucket % TRC_WAVEFRONT_BUCKETS]))
            return false;
    }
    return true;
}

void trc_timestamps_destroy(trc_timestamps *timestamps)
{
    if (!timestamps)
        return;
    for (int i = 0; i < TRC_WAVEFRONT_BUCKETS; i++)
        trc_list_free(&timestamps->buckets[i]);
    if (timestamps->keys)
        free(timestamps->keys - trc_node_margin(timestamps->lattice));
    free(timestamps->reached);
    free(timestamps);
}
