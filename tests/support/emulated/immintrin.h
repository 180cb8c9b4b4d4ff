/* Stands in for the compiler's header, so that AVX-512 kernels run on any CPU. */
#ifndef TRC_TESTS_EMULATED_IMMINTRIN_H
#define TRC_TESTS_EMULATED_IMMINTRIN_H

#define SIMDE_NO_NATIVE
#define SIMDE_ENABLE_NATIVE_ALIASES
#define SIMDE_NO_INLINE
#include <simde/x86/avx512.h>

typedef uint8_t emulated_bytes __attribute__((vector_size(16)));

#undef _mm512_madd_epi16 /* SIMDe 0.7 gives it the wrong arguments */
#define _mm512_madd_epi16 simde_mm512_madd_epi16
#define _mm512_rcp14_ps(x) (1 / (x))
#define _mm512_rsqrt14_ps(x) (1 / _mm512_sqrt_ps(x))
#define _mm512_cvtepu8_epi32(x) __builtin_convertvector((emulated_bytes)(x), trc_ints)

#endif
