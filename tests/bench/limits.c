/* What this machine can do at most: bench_limits BYTES
 * Prints the ms to read half of so many bytes and write the rest, and the operations in a ms at the
 * instruction set that TROCAR_SIMD allows. */
#include "base/buffer.h"
#include "base/simd/dispatch.h"

#include <math.h>
#include <omp.h>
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
        best = fmin(best, 1000 * (omp_get_wtime() - start));
    }
    trc_buffer_free(&memory);
    return best;
}

/* Enough independent multiply-adds to fill every unit. */
#define SPIN(lanes)                                                                                \
    static float spin_##lanes(float seed)                                                          \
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
SPIN(4)
SPIN(8)
SPIN(16)

static double operations_a_ms(int lanes)
{
    float (*volatile spin)(float) = lanes == 4 ? spin_4 : lanes == 8 ? spin_8 : spin_16;
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = omp_get_wtime();
#pragma omp parallel
        spin(0.5F);
        best = fmin(best, 1000 * (omp_get_wtime() - start));
    }
    return 2.0 * lanes * CHAINS * STEPS * omp_get_max_threads() / best;
}

int main(int argc, char **argv)
{
    trc_simd simd = TRC_SIMD_BASELINE;
    if (argc != 2 || trc_simd_choose(&simd, NULL) != TRC_OK)
        return 2;
    printf("%g %g\n", copy_ms(strtoull(argv[1], NULL, 10)), operations_a_ms(4 << simd));
    return 0;
}
