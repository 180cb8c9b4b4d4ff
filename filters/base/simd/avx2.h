/* The AVX2 definitions of the operations that simd.h declares. */
#ifndef TRC_BASE_SIMD_AVX2_H
#define TRC_BASE_SIMD_AVX2_H

#include <immintrin.h>

TRC_INLINE trc_mask trc_less(trc_floats a, trc_floats b)
{
    return a < b;
}

TRC_INLINE trc_mask trc_equal(trc_floats a, trc_floats b)
{
    return a == b;
}

TRC_INLINE trc_mask trc_less_ints(trc_ints a, trc_ints b)
{
    return a < b;
}

TRC_INLINE trc_mask trc_equal_ints(trc_ints a, trc_ints b)
{
    return a == b;
}

TRC_INLINE trc_mask trc_test_bits(trc_ints x, int32_t flags)
{
    return (x & flags) > 0;
}

TRC_INLINE trc_floats trc_select(trc_mask mask, trc_floats chosen, trc_floats otherwise)
{
    return _mm256_blendv_ps(otherwise, chosen, (__m256)mask);
}

TRC_INLINE uint32_t trc_movemask(trc_mask mask)
{
    return (uint32_t)_mm256_movemask_ps((__m256)mask);
}

TRC_INLINE trc_floats trc_min(trc_floats a, trc_floats b)
{
    return _mm256_min_ps(a, b);
}

TRC_INLINE trc_floats trc_max(trc_floats a, trc_floats b)
{
    return _mm256_max_ps(a, b);
}

TRC_INLINE trc_floats trc_sqrt(trc_floats x)
{
    return _mm256_sqrt_ps(x);
}

TRC_INLINE trc_floats trc_reciprocal(trc_floats x)
{
    return _mm256_rcp_ps(x);
}

TRC_INLINE trc_floats trc_rsqrt(trc_floats x)
{
    return 1 / trc_sqrt(x);
}

TRC_INLINE trc_floats trc_rough_rsqrt(trc_floats x)
{
    return _mm256_rsqrt_ps(x);
}

TRC_INLINE uint32_t trc_doubles_at_least(trc_doubles a, trc_doubles b)
{
    return (uint32_t)_mm256_movemask_pd((__m256d)(a >= b));
}

TRC_INLINE uint32_t trc_doubles_equal(trc_doubles a, trc_doubles b)
{
    return (uint32_t)_mm256_movemask_pd((__m256d)(a == b));
}

TRC_INLINE trc_ints trc_permute(trc_ints x, trc_ints index)
{
    return (trc_ints)_mm256_permutevar8x32_epi32((__m256i)x, (__m256i)index);
}

TRC_INLINE trc_ints trc_load_bytes(const uint8_t *source)
{
    return (trc_ints)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)source));
}

TRC_INLINE trc_floats trc_look_up_eight(const float table[8], trc_ints index)
{
    return _mm256_permutevar8x32_ps(_mm256_loadu_ps(table), (__m256i)index);
}

/* AVX2 has no compress instruction, so a table gives the permutation. Its entry for an 8-bit mask
 * lists the indices of the set bits, one in each byte. TRC_LANE() puts index n, if its bit is set,
 * into the byte after those of the lower set bits. */
#define TRC_LANE(bits, n)                                                                          \
    ((uint64_t)((bits) >> (n)&1) * (n) << 8 * __builtin_popcount((bits) % (1 << (n))))
#define TRC_SET_1(b)                                                                               \
    (TRC_LANE(b, 1) | TRC_LANE(b, 2) | TRC_LANE(b, 3) | TRC_LANE(b, 4) | TRC_LANE(b, 5) |          \
     TRC_LANE(b, 6) | TRC_LANE(b, 7))
#define TRC_SET_4(b) TRC_SET_1(b), TRC_SET_1((b) + 1), TRC_SET_1((b) + 2), TRC_SET_1((b) + 3)
#define TRC_SET_16(b) TRC_SET_4(b), TRC_SET_4((b) + 4), TRC_SET_4((b) + 8), TRC_SET_4((b) + 12)
#define TRC_SET_64(b)                                                                              \
    TRC_SET_16(b), TRC_SET_16((b) + 16), TRC_SET_16((b) + 32), TRC_SET_16((b) + 48)
static const uint64_t TRC_SET_LANES[256] = {TRC_SET_64(0), TRC_SET_64(64), TRC_SET_64(128),
                                            TRC_SET_64(192)};

TRC_INLINE trc_ints trc_compress(uint32_t bits, trc_ints x)
{
    return trc_permute(x, trc_load_bytes((const uint8_t *)&TRC_SET_LANES[bits]));
}

TRC_INLINE trc_ints trc_load_quads(const char *const addresses[TRC_QUADS], ptrdiff_t offset)
{
    return (trc_ints)_mm256_loadu2_m128i((const void *)(addresses[1] + offset),
                                         (const void *)(addresses[0] + offset));
}

TRC_INLINE trc_ints trc_broadcast_quad(const void *source)
{
    return (trc_ints)_mm256_broadcastsi128_si256(_mm_loadu_si128(source));
}

TRC_INLINE trc_floats trc_broadcast_per_quad(const float source[TRC_QUADS])
{
    return _mm256_blend_ps(_mm256_set1_ps(source[0]), _mm256_set1_ps(source[1]), 0xf0);
}

TRC_INLINE trc_floats trc_min_of_quad_ends(trc_floats x)
{
    return trc_min(_mm256_shuffle_ps(x, x, 0), _mm256_shuffle_ps(x, x, 0xff));
}

TRC_INLINE trc_ints trc_pick_bytes(trc_ints quads, trc_ints picks)
{
    return (trc_ints)_mm256_shuffle_epi8((__m256i)quads, (__m256i)picks);
}

TRC_INLINE trc_floats trc_pick_floats(trc_floats low, trc_floats high, trc_ints index)
{
    return trc_select(index > 3, _mm256_permutevar_ps(high, (__m256i)index),
                      _mm256_permutevar_ps(low, (__m256i)index));
}

TRC_INLINE trc_ints trc_dot_pairs(trc_ints a, trc_ints b)
{
    return (trc_ints)_mm256_madd_epi16((__m256i)a, (__m256i)b);
}

TRC_INLINE trc_ints trc_interleave(trc_ints a, trc_ints b, bool high)
{
    return (trc_ints)(high ? _mm256_unpackhi_epi32((__m256i)a, (__m256i)b)
                           : _mm256_unpacklo_epi32((__m256i)a, (__m256i)b));
}

TRC_INLINE trc_ints trc_interleave_pairs(trc_ints a, trc_ints b, bool high)
{
    return (trc_ints)(high ? _mm256_unpackhi_epi64((__m256i)a, (__m256i)b)
                           : _mm256_unpacklo_epi64((__m256i)a, (__m256i)b));
}

#endif
