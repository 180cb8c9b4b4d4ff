#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#include "base/mpi/cpu_cores.h"

#include "base/os/threads.h"

#include <omp.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Where a rank may run. */
typedef struct affinity {
    char host[64];
    cpu_set_t cores;
} affinity;

trc_status trc_divide_cpu_cores(trc_ranks *ranks, int *number, trc_error *error)
{
    affinity own = {0};
    (void)gethostname(own.host, sizeof own.host - 1);
    if (sched_getaffinity(0, sizeof own.cores, &own.cores) != 0)
        memset(&own.cores, 0xff, sizeof own.cores);
    affinity *affinities = calloc(ranks->count, sizeof *affinities);
    if (!affinities)
        return trc_fail(error, TRC_NO_MEMORY, "Not enough memory for a list of the ranks.");
    affinities[ranks->rank] = own;
    trc_status status = trc_ranks_reduce(ranks, TRC_BITWISE_OR, affinities,
                                         ranks->count * sizeof *affinities, error);
    int competitors = 0, lower_competitors = 0;
    *number = 0;
    for (int rank = 0; rank < ranks->count; rank++) {
        if (rank == ranks->rank || strcmp(affinities[rank].host, own.host) != 0)
            continue;
        CPU_AND(&affinities[rank].cores, &affinities[rank].cores, &own.cores);
        bool competes = CPU_COUNT(&affinities[rank].cores) > 0;
        competitors += competes;
        lower_competitors += competes && rank < ranks->rank;
        *number += rank < ranks->rank;
    }
    free(affinities);
    /* If the cores do not divide evenly, the lower ranks get one more. */
    int threads = (trc_usable_cores() + competitors - lower_competitors) / (competitors + 1);
    if (status == TRC_OK && !getenv("OMP_NUM_THREADS"))
        omp_set_num_threads(threads > 1 ? threads : 1);
    return status;
}
