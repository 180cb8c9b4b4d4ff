/* Divides a machine's CPU cores among the ranks that run on it. */
#ifndef TRC_BASE_MPI_CPU_CORES_H
#define TRC_BASE_MPI_CPU_CORES_H

#include "base/ranks.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Sets the calling thread's OpenMP thread count, so that ranks that may run on the same CPU cores
 * divide them equally. It leaves the count alone if OMP_NUM_THREADS is set. `number` gets this
 * rank's index among the ranks on its machine, for choosing a GPU. The call is collective. */
trc_status trc_divide_cpu_cores(trc_ranks *ranks, int *number, trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
