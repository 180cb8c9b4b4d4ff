#include "base/simd/dispatch.h"

#include <stdlib.h>
#include <strings.h>

static trc_simd best_supported(void)
{
#ifndef TRC_BASELINE_ONLY
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl"))
        return TRC_SIMD_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2"))
        return TRC_SIMD_AVX2;
#endif
    return TRC_SIMD_BASELINE;
}

trc_status trc_simd_choose(trc_simd *level, trc_error *error)
{
    static const char *const names[] = {"sse2", "avx2", "avx512"};
    *level = best_supported();
    const char *cap = getenv("TROCAR_SIMD");
    if (!cap || !*cap)
        return TRC_OK;
    for (trc_simd named = TRC_SIMD_BASELINE; named <= TRC_SIMD_AVX512; named++)
        if (strcasecmp(cap, names[named]) == 0) {
            *level = named < *level ? named : *level;
            return TRC_OK;
        }
    return trc_fail(error, TRC_INVALID,
                    "TROCAR_SIMD is \"%.32s\". Set it to sse2, avx2 or avx512, or unset it.", cap);
}
