/* Timing for the benchmarks in C. */
#ifndef TRC_BENCH_TIMING_H
#define TRC_BENCH_TIMING_H

#include "base/statistics.h"

#include <omp.h>

/* `start` is a result of omp_get_wtime(). */
static inline double ms_since(double start)
{
    return 1000 * (omp_get_wtime() - start);
}

/* Sorts `values`, and returns their median. */
static inline double median_of(double *values, size_t count)
{
    trc_sort_values(values, count);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

#endif
