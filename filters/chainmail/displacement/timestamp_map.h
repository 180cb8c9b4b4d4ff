/* Timestamps in the form in which a solver hands them on. A node's timestamp is how far a pull
 * goes, in world units, before it drags the node. */
#ifndef TRC_CHAINMAIL_DISPLACEMENT_TIMESTAMP_MAP_H
#define TRC_CHAINMAIL_DISPLACEMENT_TIMESTAMP_MAP_H

#include <stdint.h>
#include <string.h>

/* The timestamps of one pull along one grid axis. The solver owns the arrays. */
typedef struct trc_timestamp_map {
    const int32_t *keys;    /* for each node; see trc_timestamp_key() */
    const uint8_t *reached; /* for each TRC_BRICK_WIDTH nodes, whether any has a key */
    float move; /* how far the pull went; nodes with later timestamps were not dragged */
} trc_timestamp_map;

enum { TRC_INFINITY_BITS = 0x7f800000 };

/* Encodes a timestamp so that a greater key is an earlier time and zero is never. Zeroed memory
 * then needs no setting up, and costs nothing until it is touched. */
static inline int32_t trc_timestamp_key(float time)
{
    int32_t bits = 0;
    memcpy(&bits, &time, sizeof bits);
    return TRC_INFINITY_BITS - bits;
}

static inline float trc_timestamp_of(int32_t key)
{
    float time = 0;
    memcpy(&time, &(int32_t){TRC_INFINITY_BITS - key}, sizeof time);
    return time;
}

#endif
