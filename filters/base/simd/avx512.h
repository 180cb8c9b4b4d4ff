/* The AVX-512 definitions of the operations that simd.h declares. */
#ifndef TRC_BASE_SIMD_AVX512_H
#define TRC_BASE_SIMD_AVX512_H

#include <immintrin.h>

TRC_INLINE trc_mask trc_less(trc_floats a, trc_floats b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

TRC_INLINE trc_mask trc_equal(trc_floats a, trc_floats b)
{
    return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ);
}

TRC_INLINE trc_mask trc_less_ints(trc_ints a, trc_ints b)
{
    return _mm512_cmpgt_epi32_mask((__m512i)b, (__m512i)a);
}

TRC_INLINE trc_mask trc_equal_ints(trc_ints a, trc_ints b)
{
    return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b);
}

TRC_INLINE trc_mask trc_test_bits(trc_ints x, int32_t flags)
{
    return _mm512_test_epi32_mask((__m512i)x, _mm512_set1_epi32(flags));
}

TRC_INLINE trc_floats trc_select(trc_mask mask, trc_floats chosen, trc_floats otherwise)
{
    return _mm512_mask_mov_ps(otherwise, mask, chosen);
}

TRC_INLINE uint32_t trc_movemask(trc_mask mask)
{
    return mask;
}

TRC_INLINE trc_floats trc_min(trc_floats a, trc_floats b)
{
    return _mm512_min_ps(a, b);
}

TRC_INLINE trc_floats trc_max(trc_floats a, trc_floats b)
{
    return _mm512_max_ps(a, b);
}

TRC_INLINE trc_floats trc_sqrt(trc_floats x)
{
    return _mm512_sqrt_ps(x);
}

TRC_INLINE trc_floats trc_reciprocal(trc_floats x)
{
    return _mm512_rcp14_ps(x);
}

TRC_INLINE trc_floats trc_rsqrt(trc_floats x)
{
    return _mm512_rsqrt14_ps(x);
}

TRC_INLINE trc_floats trc_rough_rsqrt(trc_floats x)
{
    return _mm512_rsqrt14_ps(x);
}

TRC_INLINE uint32_t trc_doubles_at_least(trc_doubles a, trc_doubles b)
{
    return _mm512_cmp_pd_mask(a, b, _CMP_GE_OQ);
}

TRC_INLINE uint32_t trc_doubles_equal(trc_doubles a, trc_doubles b)
{
    return _mm512_cmp_pd_mask(a, b, _CMP_EQ_OQ);
}

TRC_INLINE trc_ints trc_permute(trc_ints x, trc_ints index)
{
    return (trc_ints)_mm512_permutexvar_epi32((__m512i)index, (__m512i)x);
}

TRC_INLINE trc_ints trc_load_bytes(const uint8_t *source)
{
    return (trc_ints)_mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)source));
}

TRC_INLINE trc_floats trc_look_up_eight(const float table[8], trc_ints index)
{
    return _mm512_permutexvar_ps((__m512i)index, _mm512_castps256_ps512(_mm256_loadu_ps(table)));
}

TRC_INLINE void trc_load_triples(const float *source, trc_ints fields[3])
{
    const trc_ints firsts = {0, 3, 6, 9, 12, 15, 18, 21, 24, 27, 30, 33, 36, 39, 42, 45};
    /* The first permutation picks from floats 0 to 31. The second fills in the lanes whose float is
     * among the last 16. */
    for (int i = 0; i < 3; i++) {
        __m512i index = (__m512i)(firsts + i);
        __m512 low =
            _mm512_permutex2var_ps(_mm512_loadu_ps(source), index, _mm512_loadu_ps(source + 16));
        fields[i] = (trc_ints)_mm512_mask_permutexvar_ps(low, i < 2 ? 0xf800 : 0xfc00, index,
                                                         _mm512_loadu_ps(source + 32));
    }
}

TRC_INLINE trc_ints trc_compress(uint32_t bits, trc_ints x)
{
    return (trc_ints)_mm512_mask_compress_epi32((__m512i)x, (trc_mask)bits, (__m512i)x);
}

TRC_INLINE trc_ints trc_load_quads(const char *const addresses[TRC_QUADS], ptrdiff_t offset)
{
    __m512i quads = _mm512_castsi128_si512(_mm_loadu_si128((const void *)(addresses[0] + offset)));
    quads = _mm512_inserti32x4(quads, _mm_loadu_si128((const void *)(addresses[1] + offset)), 1);
    quads = _mm512_inserti32x4(quads, _mm_loadu_si128((const void *)(addresses[2] + offset)), 2);
    quads = _mm512_inserti32x4(quads, _mm_loadu_si128((const void *)(addresses[3] + offset)), 3);
    return (trc_ints)quads;
}

TRC_INLINE trc_ints trc_broadcast_quad(const void *source)
{
    return (trc_ints)_mm512_broadcast_i32x4(_mm_loadu_si128(source));
}

TRC_INLINE trc_floats trc_broadcast_per_quad(const float source[TRC_QUADS])
{
    const trc_ints quad = {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};
    return _mm512_permutexvar_ps((__m512i)quad, _mm512_castps128_ps512(_mm_loadu_ps(source)));
}

TRC_INLINE trc_floats trc_min_of_quad_ends(trc_floats x)
{
    return trc_min(_mm512_shuffle_ps(x, x, 0), _mm512_shuffle_ps(x, x, 0xff));
}

TRC_INLINE trc_ints trc_pick_bytes(trc_ints quads, trc_ints picks)
{
    return (trc_ints)_mm512_shuffle_epi8((__m512i)quads, (__m512i)picks);
}

TRC_INLINE trc_floats trc_pick_floats(trc_floats low, trc_floats high, trc_ints index)
{
    const trc_ints quad_start = {0, 0, 0, 0, 4, 4, 4, 4, 8, 8, 8, 8, 12, 12, 12, 12};
    return _mm512_permutex2var_ps(low, (__m512i)(quad_start + (index & 3) + (index & 4) * 4), high);
}

TRC_INLINE trc_ints trc_dot_pairs(trc_ints a, trc_ints b)
{
    return (trc_ints)_mm512_madd_epi16((__m512i)a, (__m512i)b);
}

TRC_INLINE trc_ints trc_interleave(trc_ints a, trc_ints b, bool high)
{
    return (trc_ints)(high ? _mm512_unpackhi_epi32((__m512i)a, (__m512i)b)
                           : _mm512_unpacklo_epi32((__m512i)a, (__m512i)b));
}

TRC_INLINE trc_ints trc_interleave_pairs(trc_ints a, trc_ints b, bool high)
{
    return (trc_ints)(high ? _mm512_unpackhi_epi64((__m512i)a, (__m512i)b)
                           : _mm512_unpacklo_epi64((__m512i)a, (__m512i)b));
}

#endif
