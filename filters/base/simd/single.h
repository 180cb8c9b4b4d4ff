/* The scalar definitions of simd.h's operations, for a GPU thread or a host test that emulates
 * one. */
#ifndef TRC_BASE_SIMD_SINGLE_H
#define TRC_BASE_SIMD_SINGLE_H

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
    return (x & flags) != 0;
}

TRC_INLINE trc_floats trc_select(trc_mask mask, trc_floats chosen, trc_floats otherwise)
{
    return mask ? chosen : otherwise;
}

TRC_INLINE uint32_t trc_movemask(trc_mask mask)
{
    return (uint32_t)mask;
}

/* fminf() is one instruction on a GPU. Unlike the SIMD versions, it returns `a` if only `b` is
 * NaN. */
TRC_INLINE trc_floats trc_min(trc_floats a, trc_floats b)
{
    return fminf(a, b);
}

TRC_INLINE trc_floats trc_max(trc_floats a, trc_floats b)
{
    return fmaxf(a, b);
}

TRC_INLINE trc_floats trc_sqrt(trc_floats x)
{
    return sqrtf(x);
}

TRC_INLINE trc_floats trc_reciprocal(trc_floats x)
{
    return 1 / x;
}

TRC_INLINE trc_floats trc_rsqrt(trc_floats x)
{
#ifdef __CUDACC__
    return rsqrtf(x);
#else
    return 1 / sqrtf(x);
#endif
}

TRC_INLINE trc_floats trc_rough_rsqrt(trc_floats x)
{
    return trc_rsqrt(x);
}

TRC_INLINE trc_floats trc_to_floats(trc_ints x)
{
    return (float)x;
}

TRC_INLINE trc_ints trc_to_ints(trc_floats x)
{
    return (int32_t)x;
}

TRC_INLINE trc_ints trc_to_bits(trc_floats x)
{
    trc_ints bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

TRC_INLINE trc_floats trc_from_bits(trc_ints x)
{
    trc_floats number;
    memcpy(&number, &x, sizeof number);
    return number;
}

/* Works as in lanes.h, but the records must be aligned to 16 bytes, so that a GPU reads each in one
 * load. */
TRC_INLINE void trc_gather_records(const void *table, size_t stride, trc_ints index,
                                   trc_ints fields[4])
{
    const char *record = (const char *)table + stride * (uint32_t)index;
#ifdef __CUDACC__
    int4 words = __ldg((const int4 *)record);
    fields[0] = words.x, fields[1] = words.y, fields[2] = words.z, fields[3] = words.w;
#else
    memcpy(fields, record, sizeof(trc_ints[4]));
#endif
}

#endif
