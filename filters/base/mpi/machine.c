#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#include "base/mpi/machine.h"

#include "base/os/threads.h"

#include <omp.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct seat {
    char machine[64];
    cpu_set_t cores;
} seat;

trc_status trc_share_machine(trc_ranks *ranks, int *number, trc_error *error)
{
    seat own = {0};
    (void)gethostname(own.machine, sizeof own.machine - 1);
    if (sched_getaffinity(0, sizeof own.cores, &own.cores) != 0)
        memset(&own.cores, 0xff, sizeof own.cores);
    seat *seats = calloc(ranks->count, sizeof *seats);
    if (!seats)
        return trc_fail(error, TRC_NO_MEMORY, "Not enough memory for a list of the ranks.");
    seats[ranks->rank] = own;
    trc_status status =
        trc_ranks_reduce(ranks, TRC_BITWISE_OR, seats, ranks->count * sizeof *seats, error);
    int rivals = 0, earlier_rivals = 0;
    *number = 0;
    for (int rank = 0; rank < ranks->count; rank++) {
        if (rank == ranks->rank || strcmp(seats[rank].machine, own.machine) != 0)
            continue;
        CPU_AND(&seats[rank].cores, &seats[rank].cores, &own.cores);
        bool rival = CPU_COUNT(&seats[rank].cores) > 0;
        rivals += rival;
        earlier_rivals += rival && rank < ranks->rank;
        *number += rank < ranks->rank;
    }
    free(seats);
    int threads = (trc_usable_cores() + rivals - earlier_rivals) / (rivals + 1);
    if (status == TRC_OK && !getenv("OMP_NUM_THREADS"))
        omp_set_num_threads(threads > 1 ? threads : 1);
    return status;
}
