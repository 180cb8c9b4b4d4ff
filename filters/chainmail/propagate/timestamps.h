/* Timestamps: how far a grab can move one way along one axis before it drags each node.
 *
 * That is the shortest path from the grab, where a link costs the slack that it has for such a
 * move. Paths end at pinned nodes. Rounded addition keeps order, so every way of finding the
 * shortest paths gives the same bits. */
#ifndef TRC_CHAINMAIL_PROPAGATE_TIMESTAMPS_H
#define TRC_CHAINMAIL_PROPAGATE_TIMESTAMPS_H

#include "chainmail/displacement/timestamp_map.h"
#include "chainmail/lattice/lattice.h"

enum { TRC_WAVEFRONT_BUCKETS = 256 };

typedef struct trc_timestamps {
    const trc_lattice *lattice;
    const uint8_t *constraint_ids;
    /* Half the cost of a step in each direction, for each material. A link adds the halves of its
     * two ends. */
    float half_costs[TRC_DIRECTIONS][TRC_TISSUE_MATERIALS];

    /* Each node's time, as trc_timestamp_key() encodes it. */
    int32_t *keys;
    uint8_t *reached; /* for each TRC_BRICK_WIDTH nodes, whether any has a key */
    int passes;

    /* The wavefront: nodes that have yet to pass on their time, in a ring of buckets. */
    trc_list buckets[TRC_WAVEFRONT_BUCKETS];
    /* The number of buckets to one world unit of time. */
    double buckets_per_length;
    int64_t next_bucket;
    size_t waiting;
    float nearest_pin;
} trc_timestamps;

/* Returns one direction to stand for all those that have the same costs as `direction`, so that
 * they can share their timestamps. */
int trc_equivalent_direction(const trc_lattice *lattice, int direction);

/* Creates the timestamps for moving `grab` in `direction`. Only the grabbed nodes have their times
 * yet. Returns NULL if memory runs out. */
trc_timestamps *trc_timestamps_create(const trc_constraints *constraints, const trc_grab *grab,
                                      int direction);

/* Spreads the wavefront until every time below `move` + `margin` is final. If a pinned node has a
 * time below `move`, that time replaces `move`. The times beyond are too late or right, but never
 * too early. Returns false if memory runs out. */
bool trc_timestamps_spread(trc_timestamps *timestamps, float move, float margin);

/* Makes every time final by the method of Lee and Kye (2019), outwards from node `centre`. */
trc_status trc_timestamps_sweep(trc_timestamps *timestamps, ptrdiff_t centre, trc_progress progress,
                                trc_error *error);

/* Frees `timestamps`, which may be NULL. Their lattice must not have been rebuilt since they were
 * created. */
void trc_timestamps_destroy(trc_timestamps *timestamps);

#endif
