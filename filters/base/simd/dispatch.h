/* Chooses at run time between the builds of a kernel. CMake's trocar_add_core() compiles each
 * kernel once for each instruction set.
 *
 * Declare a kernel with TRC_DECLARE_KERNEL(name), and define it as TRC_KERNEL(name), which gives
 * each build its own symbol. TRC_DISPATCH(name, level) then gives the function to call. */
#ifndef TRC_BASE_SIMD_DISPATCH_H
#define TRC_BASE_SIMD_DISPATCH_H

#include "base/status.h"

/* An instruction set. The baseline is SSE2 on x86-64 and NEON on ARM64. */
typedef enum trc_simd { TRC_SIMD_BASELINE, TRC_SIMD_AVX2, TRC_SIMD_AVX512 } trc_simd;

/* Finds the best instruction set that the CPU has, capped by the environment variable
 * TROCAR_SIMD. */
trc_status trc_simd_choose(trc_simd *level, trc_error *error);

/* Returns TRC_LANES as it is in the kernels built for `level`. Compiler flags such as -march=native
 * widen the lower levels too. */
static inline int trc_simd_lanes(trc_simd level)
{
#if defined(__AVX512BW__) && defined(__AVX512DQ__)
    level = TRC_SIMD_AVX512;
#elif defined(__AVX2__)
    level = level == TRC_SIMD_BASELINE ? TRC_SIMD_AVX2 : level;
#endif
    return 4 << level;
}

#define TRC_PASTE(name, suffix) name##_##suffix
#define TRC_EXPAND_AND_PASTE(name, suffix) TRC_PASTE(name, suffix)
#define TRC_KERNEL(name) TRC_EXPAND_AND_PASTE(name, TRC_KERNEL_SUFFIX)

/* Declares every build of a kernel, with the signature that trc_for_each() calls. */
#define TRC_DECLARE_KERNEL(name)                                                                   \
    void name##_baseline(const void *job, int item);                                               \
    void name##_avx2(const void *job, int item);                                                   \
    void name##_avx512(const void *job, int item)

/* CMake defines TRC_BASELINE_ONLY when it compiles each kernel just once, as on ARM64. */
#ifndef TRC_BASELINE_ONLY
#define TRC_DISPATCH(name, level)                                                                  \
    ((level) == TRC_SIMD_AVX512 ? name##_avx512                                                    \
     : (level) == TRC_SIMD_AVX2 ? name##_avx2                                                      \
                                : name##_baseline)
#else
#define TRC_DISPATCH(name, level) ((void)(level), name##_baseline)
#endif

#endif
