/* Measures this machine's peak memory bandwidth and arithmetic, for roofline.py.
 *   bench_machine_peak BYTES
 * It prints two numbers: the time in ms to read half of BYTES and write the other half, and the
 * floating-point operations per ms with the instruction set that TROCAR_SIMD allows. */
#include "base/buffer.h"
#include "base/simd/dispatch.h"
#include "bench/timing.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 9, CHAINS = 12, STEPS = 1 << 20, BLOCK = 1 << 16 };

static double copy_ms(size_t bytes)
{
    trc_buffer memory = {0};
    size_t blocks = bytes / 2 / BLOCK + 1;
    if (trc_buffer_reserve(&memory, 2 * blocks, BLOCK, "", NULL) != TRC_OK)
        abort();
    char(*all)[BLOCK] = memset(memory.data, 1, 2 * blocks * BLOCK);
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = omp_get_wtime();
#pragma omp parallel for
        for (size_t i = 0; i < blocks; i++)
            memcpy(all[blocks + i], all[i], BLOCK);
        best = fmin(best, ms_since(start));
    }
    trc_buffer_free(&memory);
    return best;
}

/* Defines a loop with enough independent chains of multiply-adds to keep all of a core's
 * floating-point units busy. */
#define DEFINE_MULTIPLY_ADDS(lanes)                                                                \
    static float multiply_adds_##lanes(float seed)                                                 \
    {                                                                                              \
        typedef float vector __attribute__((vector_size(4 * (lanes))));                            \
        vector sums[CHAINS], total = {0};                                                          \
        for (int i = 0; i < CHAINS; i++)                                                           \
            sums[i] = total + seed * (float)i;                                                     \
        for (int step = 0; step < STEPS; step++)                                                   \
            for (int i = 0; i < CHAINS; i++)                                                       \
                sums[i] = sums[i] * seed + seed;                                                   \
        for (int i = 0; i < CHAINS; i++)                                                           \
            total += sums[i];                                                                      \
        return total[0] + total[(lanes)-1];                                                        \
    }
DEFINE_MULTIPLY_ADDS(4)
DEFINE_MULTIPLY_ADDS(8)
DEFINE_MULTIPLY_ADDS(16)

static double operations_per_ms(int lanes)
{
    float (*volatile multiply_adds)(float) = lanes == 4   ? multiply_adds_4
                                             : lanes == 8 ? multiply_adds_8
                                                          : multiply_adds_16;
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = omp_get_wtime();
#pragma omp parallel
        multiply_adds(0.5F);
        best = fmin(best, ms_since(start));
    }
    return 2.0 * lanes * CHAINS * STEPS * omp_get_max_threads() / best;
}

int main(int argc, char **argv)
{
    trc_simd simd = TRC_SIMD_BASELINE;
    if (argc != 2 || trc_simd_choose(&simd, NULL) != TRC_OK)
        return 2;
    printf("%g %g\n", copy_ms(strtoull(argv[1], NULL, 10)), operations_per_ms(4 << simd));
    return 0;
}
