/* The lattice's arrays, a vector of neighbouring nodes at a time. */
#ifndef TRC_CHAINMAIL_DISPLACEMENT_LANES_H
#define TRC_CHAINMAIL_DISPLACEMENT_LANES_H

#include "base/simd/simd.h"
#include "chainmail/propagate/propagate.h"

TRC_INLINE trc_floats trc_load_times(const trc_timestamps *stamps, ptrdiff_t node)
{
    return (trc_floats)(TRC_INFINITY_BITS - (trc_ints)trc_load(stamps->keys + node));
}

TRC_INLINE trc_floats trc_load_holders(const trc_motion *motion, ptrdiff_t node)
{
    return trc_to_floats(trc_load_bytes(motion->holders + node));
}

#endif
