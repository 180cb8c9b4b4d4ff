/* Loads timestamps and constraint ids for TRC_LANES consecutive nodes at once. */
#ifndef TRC_CHAINMAIL_DISPLACEMENT_LANES_H
#define TRC_CHAINMAIL_DISPLACEMENT_LANES_H

#include "base/simd/simd.h"
#include "chainmail/displacement/timestamp_map.h"

#include <stddef.h>

TRC_INLINE trc_floats trc_load_timestamps(const int32_t *keys, ptrdiff_t node)
{
    return (trc_floats)(TRC_INFINITY_BITS - (trc_ints)trc_load(keys + node));
}

TRC_INLINE trc_floats trc_load_constraint_ids(const uint8_t *ids, ptrdiff_t node)
{
    return trc_to_floats(trc_load_bytes(ids + node));
}

#endif
