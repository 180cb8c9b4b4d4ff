/* The SIMD types that kernels are written on, as wide as the build's instruction set allows.
 *
 * Arithmetic uses the compiler's vector operators. Operations that need an intrinsic are declared
 * here, and defined once for each instruction set. They work lane by lane unless their comment says
 * otherwise. lanes.h adds loads, stores and reductions, and functions.h powers and 3D vectors.
 *
 * A *quad* is four neighbouring lanes, or 128 bits. Shuffles within a quad are cheap on every CPU.
 * Gather instructions are not, so nothing here uses one.
 *
 * With TRC_ONE_LANE defined, the types are scalars, so that the same source serves a GPU thread. */
#ifndef TRC_BASE_SIMD_SIMD_H
#define TRC_BASE_SIMD_SIMD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef TRC_ONE_LANE
#define TRC_LANES 1
#define TRC_SIMD_DEFINITIONS "base/simd/single.h"
#elif defined(__AVX512BW__) && defined(__AVX512DQ__)
#define TRC_LANES 16
#define TRC_SIMD_DEFINITIONS "base/simd/avx512.h"
#elif defined(__AVX2__)
#define TRC_LANES 8
#define TRC_SIMD_DEFINITIONS "base/simd/avx2.h"
#else
#define TRC_LANES 4
#define TRC_SIMD_DEFINITIONS "base/simd/baseline.h"
#endif
#define TRC_QUADS (TRC_LANES / 4)

#ifdef __CUDACC__
#define TRC_INLINE static __device__ __forceinline__
#define TRC_COLD TRC_INLINE
#else
#define TRC_COLD static /* for a function too large and too rarely run to inline on a CPU */
#define TRC_INLINE static inline __attribute__((always_inline))
#endif

#if TRC_LANES > 1
#define TRC_WIDE __attribute__((vector_size(4 * TRC_LANES)))
#else
#define TRC_WIDE
#endif
typedef float trc_floats TRC_WIDE;
typedef int32_t trc_ints TRC_WIDE;
typedef uint32_t trc_uints TRC_WIDE;

/* A mask has a truth value for each lane. Its representation varies, so combine masks only as a &
 * b, a | b, a ^ b and a & ~b. */
#if TRC_LANES == 16
typedef uint16_t trc_mask;
#else
typedef trc_ints trc_mask;
#endif

/* Compares floats for a < b. It is false where either is NaN. */
TRC_INLINE trc_mask trc_less(trc_floats a, trc_floats b);
/* Compares floats for a == b. It is false where either is NaN. */
TRC_INLINE trc_mask trc_equal(trc_floats a, trc_floats b);
/* Compares signed integers for a < b. */
TRC_INLINE trc_mask trc_less_ints(trc_ints a, trc_ints b);
/* Compares integers for a == b. */
TRC_INLINE trc_mask trc_equal_ints(trc_ints a, trc_ints b);
/* Tests whether `x` has any of the bits in `flags`, which must not include the sign bit. */
TRC_INLINE trc_mask trc_test_bits(trc_ints x, int32_t flags);
/* Returns `chosen` where the mask is set, and `otherwise` elsewhere. */
TRC_INLINE trc_floats trc_select(trc_mask mask, trc_floats chosen, trc_floats otherwise);
/* Packs a mask into an integer, with lane i in bit i (movemask). */
TRC_INLINE uint32_t trc_movemask(trc_mask mask);
/* These two return `b` where either argument is NaN. */
TRC_INLINE trc_floats trc_min(trc_floats a, trc_floats b);
TRC_INLINE trc_floats trc_max(trc_floats a, trc_floats b);
/* Returns the square root. */
TRC_INLINE trc_floats trc_sqrt(trc_floats x);
/* Approximates 1 / x, to 11 bits or better. */
TRC_INLINE trc_floats trc_reciprocal(trc_floats x);
/* Approximates 1 / sqrt(x), to 11 bits or better. */
TRC_INLINE trc_floats trc_rough_rsqrt(trc_floats x);
/* Approximates 1 / sqrt(x), to 14 bits or better. */
TRC_INLINE trc_floats trc_rsqrt(trc_floats x);

#if TRC_LANES > 1
/* A vector of doubles has half as many lanes. */
typedef double trc_doubles TRC_WIDE;
/* Compares doubles for a >= b, and returns lane i's result in bit i. */
TRC_INLINE uint32_t trc_doubles_at_least(trc_doubles a, trc_doubles b);
/* Compares doubles for a == b, and returns lane i's result in bit i. */
TRC_INLINE uint32_t trc_doubles_equal(trc_doubles a, trc_doubles b);

/* Shuffles across the whole vector: lane i gets lane `index[i]` of `x`. */
TRC_INLINE trc_ints trc_permute(trc_ints x, trc_ints index);
/* Loads TRC_LANES bytes, and zero-extends each to a lane. */
TRC_INLINE trc_ints trc_load_bytes(const uint8_t *source);
/* Deinterleaves xyz triples, one for each lane, into `fields`. It may read one float past them. */
TRC_INLINE void trc_load_triples(const float *source, trc_ints fields[3]);
/* Looks up a small table: lane i gets `table[index[i]]`, for indices from 0 to 7. */
TRC_INLINE trc_floats trc_look_up_eight(const float table[8], trc_ints index);
/* Packs the lanes whose bit is set at the front, in order. The other lanes are undefined. */
TRC_INLINE trc_ints trc_compress(uint32_t bits, trc_ints x);

/* Loads each quad q from the 16 bytes at `addresses[q] + offset`, which need no alignment. */
TRC_INLINE trc_ints trc_load_quads(const char *const addresses[TRC_QUADS], ptrdiff_t offset);
/* Broadcasts the 16 bytes at `source` to every quad. */
TRC_INLINE trc_ints trc_broadcast_quad(const void *source);
/* Broadcasts `source[q]` to the four lanes of each quad q. */
TRC_INLINE trc_floats trc_broadcast_per_quad(const float source[TRC_QUADS]);
/* Fills each quad with the minimum of its first and last lanes. */
TRC_INLINE trc_floats trc_min_of_quad_ends(trc_floats x);
/* Gives each lane four consecutive bytes of its own quad. trc_byte_picks() makes `picks`. */
TRC_INLINE trc_ints trc_pick_bytes(trc_ints quads, trc_ints picks);
/* Gives each lane one float of its own quad: of `low` for index 0 to 3, of `high` for 4 to 7. */
TRC_INLINE trc_floats trc_pick_floats(trc_floats low, trc_floats high, trc_ints index);
/* Treats each lane as two signed 16-bit numbers, and returns their dot product (pmaddwd). */
TRC_INLINE trc_ints trc_dot_pairs(trc_ints a, trc_ints b);
/* Returns lanes a0 b0 a1 b1 of each quad, or with `high`, a2 b2 a3 b3 (unpack). */
TRC_INLINE trc_ints trc_interleave(trc_ints a, trc_ints b, bool high);
/* Returns lanes a0 a1 b0 b1 of each quad, or with `high`, a2 a3 b2 b3 (64-bit unpack). */
TRC_INLINE trc_ints trc_interleave_pairs(trc_ints a, trc_ints b, bool high);
#endif

#include TRC_SIMD_DEFINITIONS

#if TRC_LANES > 1
/* Converts integers to floats. */
TRC_INLINE trc_floats trc_to_floats(trc_ints x)
{
    return __builtin_convertvector(x, trc_floats);
}

/* Converts floats to integers, rounding towards zero. */
TRC_INLINE trc_ints trc_to_ints(trc_floats x)
{
    return __builtin_convertvector(x, trc_ints);
}

/* Reinterprets the bits of floats as integers. */
TRC_INLINE trc_ints trc_to_bits(trc_floats x)
{
    return (trc_ints)x;
}

/* Reinterprets the bits of integers as floats. */
TRC_INLINE trc_floats trc_from_bits(trc_ints x)
{
    return (trc_floats)x;
}
#endif

/* Broadcasts `x` to every lane. */
TRC_INLINE trc_floats trc_broadcast(float x)
{
    return x - (trc_floats){0};
}

TRC_INLINE bool trc_any(trc_mask mask)
{
    return trc_movemask(mask) != 0;
}

TRC_INLINE bool trc_all(trc_mask mask)
{
    return trc_movemask(mask) == (1U << TRC_LANES) - 1;
}

/* Returns `x` where the mask is set, and zero elsewhere. */
TRC_INLINE trc_floats trc_select_or_zero(trc_mask mask, trc_floats x)
{
    return trc_select(mask, x, trc_broadcast(0));
}

/* Clamps `x` to between `low` and `high`. NaN becomes `low`. */
TRC_INLINE trc_floats trc_clamp(trc_floats x, float low, float high)
{
    return trc_min(trc_max(x, trc_broadcast(low)), trc_broadcast(high));
}

TRC_INLINE trc_floats trc_abs(trc_floats x)
{
    return trc_from_bits(trc_to_bits(x) & INT32_MAX);
}

/* Rounds to the nearest whole number, with ties to even. The magnitude must be below 2^22. */
TRC_INLINE trc_floats trc_round(trc_floats x)
{
    return x + 0x1.8p23F - 0x1.8p23F;
}

/* Rounds down. The magnitude must be below 2^22. */
TRC_INLINE trc_floats trc_floor(trc_floats x)
{
    trc_floats nearest = trc_round(x);
    return nearest - trc_select_or_zero(trc_less(x, nearest), trc_broadcast(1));
}

TRC_INLINE trc_floats trc_lerp(trc_floats a, trc_floats b, trc_floats fraction)
{
    return a + (b - a) * fraction;
}

TRC_INLINE trc_ints trc_broadcast_int(int32_t x)
{
    return x + (trc_ints){0};
}

TRC_INLINE trc_ints trc_select_ints(trc_mask mask, trc_ints chosen, trc_ints otherwise)
{
    return trc_to_bits(trc_select(mask, trc_from_bits(chosen), trc_from_bits(otherwise)));
}

#if TRC_LANES > 1
#include "base/simd/lanes.h"
#endif

#endif
