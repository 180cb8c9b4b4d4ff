/* FOR_EACH_BIT(i, bits) loops over the indices `i` of the set bits in a 64-bit word, from the
 * lowest. */
#ifndef TRC_BASE_SIMD_BITS_H
#define TRC_BASE_SIMD_BITS_H

#include <stdbool.h>
#include <stdint.h>

// NOLINTBEGIN(bugprone-macro-parentheses): `i` is declared here
#define FOR_EACH_BIT(i, bits)                                                                      \
    for (uint64_t rest = (bits), i; rest && (i = __builtin_ctzll(rest), true); rest &= rest - 1)
// NOLINTEND(bugprone-macro-parentheses)

#endif
