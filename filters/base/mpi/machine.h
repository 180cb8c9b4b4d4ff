/* What ranks that run on one machine have to divide between them. */
#ifndef TRC_BASE_MPI_MACHINE_H
#define TRC_BASE_MPI_MACHINE_H

#include "base/ranks.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Collective. Unless OMP_NUM_THREADS is set, gives the calling thread's OpenMP teams an equal share
 * of the cores that it may run on, among the ranks that may too. `*number` gets this rank's among
 * those on its machine. */
trc_status trc_share_machine(trc_ranks *ranks, int *number, trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
