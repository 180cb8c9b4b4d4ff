/* The portable (SSE2, NEON) definitions of the operations that simd.h declares. */
#ifndef TRC_BASE_SIMD_BASELINE_H
#define TRC_BASE_SIMD_BASELINE_H

#include <math.h>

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
    return (trc_floats)((mask & (trc_ints)chosen) | (~mask & (trc_ints)otherwise));
}

#ifdef __SSE2__
#include <emmintrin.h>

TRC_INLINE uint32_t trc_movemask(trc_mask mask)
{
    return (uint32_t)_mm_movemask_ps((__m128)mask);
}

TRC_INLINE trc_floats trc_min(trc_floats a, trc_floats b)
{
    return _mm_min_ps(a, b);
}

TRC_INLINE trc_floats trc_max(trc_floats a, trc_floats b)
{
    return _mm_max_ps(a, b);
}

TRC_INLINE trc_ints trc_dot_pairs(trc_ints a, trc_ints b)
{
    return (trc_ints)_mm_madd_epi16((__m128i)a, (__m128i)b);
}

TRC_INLINE uint32_t trc_doubles_at_least(trc_doubles a, trc_doubles b)
{
    return (uint32_t)_mm_movemask_pd(_mm_cmpge_pd(a, b));
}

TRC_INLINE uint32_t trc_doubles_equal(trc_doubles a, trc_doubles b)
{
    return (uint32_t)_mm_movemask_pd(_mm_cmpeq_pd(a, b));
}
#else
TRC_INLINE uint32_t trc_doubles_at_least(trc_doubles a, trc_doubles b)
{
    return (uint32_t)(a[0] >= b[0]) | (uint32_t)(a[1] >= b[1]) << 1;
}

TRC_INLINE uint32_t trc_doubles_equal(trc_doubles a, trc_doubles b)
{
    return (uint32_t)(a[0] == b[0]) | (uint32_t)(a[1] == b[1]) << 1;
}

TRC_INLINE uint32_t trc_movemask(trc_mask mask)
{
    return (uint32_t)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
}

TRC_INLINE trc_floats trc_min(trc_floats a, trc_floats b)
{
    return trc_select(a < b, a, b);
}

TRC_INLINE trc_floats trc_max(trc_floats a, trc_floats b)
{
    return trc_select(a > b, a, b);
}

TRC_INLINE trc_ints trc_dot_pairs(trc_ints a, trc_ints b)
{
    trc_ints low_a = (trc_ints)((trc_uints)a << 16) >> 16,
             low_b = (trc_ints)((trc_uints)b << 16) >> 16;
    return low_a * low_b + (a >> 16) * (b >> 16);
}
#endif

TRC_INLINE trc_floats trc_sqrt(trc_floats x)
{
    return (trc_floats){sqrtf(x[0]), sqrtf(x[1]), sqrtf(x[2]), sqrtf(x[3])};
}

TRC_INLINE trc_floats trc_reciprocal(trc_floats x)
{
    return 1 / x;
}

TRC_INLINE trc_floats trc_rsqrt(trc_floats x)
{
    return 1 / trc_sqrt(x);
}

TRC_INLINE trc_floats trc_rough_rsqrt(trc_floats x)
{
    return trc_rsqrt(x);
}

TRC_INLINE trc_ints trc_permute(trc_ints x, trc_ints index)
{
    return (trc_ints){x[index[0]], x[index[1]], x[index[2]], x[index[3]]};
}

TRC_INLINE trc_ints trc_load_bytes(const uint8_t *source)
{
    return (trc_ints){source[0], source[1], source[2], source[3]};
}

TRC_INLINE trc_floats trc_look_up_eight(const float table[8], trc_ints index)
{
    return (trc_floats){table[index[0]], table[index[1]], table[index[2]], table[index[3]]};
}

TRC_INLINE trc_ints trc_compress(uint32_t bits, trc_ints x)
{
    /* Each step clears the lowest set bit. Setting bit 3 gives a valid lane when none is left. */
    uint32_t second = bits & (bits - 1), third = second & (second - 1);
    return (trc_ints){x[__builtin_ctz(bits | 8)], x[__builtin_ctz(second | 8)],
                      x[__builtin_ctz(third | 8)], x[3]};
}

TRC_INLINE trc_ints trc_load_quads(const char *const addresses[TRC_QUADS], ptrdiff_t offset)
{
    trc_ints quad;
    memcpy(&quad, addresses[0] + offset, sizeof quad);
    return quad;
}

TRC_INLINE trc_ints trc_broadcast_quad(const void *source)
{
    const char *address = source;
    return trc_load_quads(&address, 0);
}

TRC_INLINE trc_floats trc_broadcast_per_quad(const float source[TRC_QUADS])
{
    return source[0] - (trc_floats){0};
}

TRC_INLINE trc_floats trc_min_of_quad_ends(trc_floats x)
{
    return (x[0] < x[3] ? x[0] : x[3]) - (trc_floats){0};
}

TRC_INLINE trc_ints trc_pick_bytes(trc_ints quads, trc_ints picks)
{
    int32_t picked[4];
    for (int lane = 0; lane < 4; lane++)
        memcpy(&picked[lane], (const char *)&quads + (picks[lane] & 15), sizeof picked[lane]);
    return (trc_ints){picked[0], picked[1], picked[2], picked[3]};
}

TRC_INLINE trc_floats trc_pick_floats(trc_floats low, trc_floats high, trc_ints index)
{
    float both[8];
    memcpy(both, &low, sizeof low);
    memcpy(both + 4, &high, sizeof high);
    return (trc_floats){both[index[0]], both[index[1]], both[index[2]], both[index[3]]};
}

TRC_INLINE trc_ints trc_interleave(trc_ints a, trc_ints b, bool high)
{
    return high ? (trc_ints){a[2], b[2], a[3], b[3]} : (trc_ints){a[0], b[0], a[1], b[1]};
}

TRC_INLINE trc_ints trc_interleave_pairs(trc_ints a, trc_ints b, bool high)
{
    return high ? (trc_ints){a[2], a[3], b[2], b[3]} : (trc_ints){a[0], a[1], b[0], b[1]};
}

#endif
