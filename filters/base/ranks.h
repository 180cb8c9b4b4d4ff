/* Communication between the ranks (processes) that work on one job. The caller supplies the
 * transport as callbacks, so the cores do not link MPI.
 *
 * A *collective* function is one that all ranks have to call, in the same order. A rank that fails
 * skips the remaining calls and goes straight to trc_ranks_finish(). The others learn of the
 * failure at their next barrier, so there is no deadlock. Every function accepts NULL for `ranks`,
 * which means a single process. */
#ifndef TRC_BASE_RANKS_H
#define TRC_BASE_RANKS_H

#include "base/list.h"
#include "base/status.h"

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How an all-reduce combines values. TRC_BITWISE_OR works on bytes. TRC_GREATEST and TRC_SUM work
 * on doubles, which must not be NaN. */
typedef enum trc_reduction { TRC_BITWISE_OR, TRC_GREATEST, TRC_SUM } trc_reduction;

/* A communicator: this process's rank, the number of ranks, and the transport between them. */
typedef struct trc_ranks {
    int rank, count;
    void *context;
    /* These may block, and cannot report failure. Before calling one directly, allocate all the
     * memory that is needed and then pass the barrier, trc_ranks_meet(). `reduce` is an all-reduce
     * in place. */
    void (*send)(void *context, int peer, const void *bytes, size_t size);
    void (*receive)(void *context, int peer, void *bytes, size_t size);
    void (*broadcast)(void *context, int root, void *bytes, size_t size);
    void (*reduce)(void *context, trc_reduction how, void *values, size_t count);

    trc_status failure; /* the status of a rank that is known to have failed; initially TRC_OK */
    trc_error cause;    /* that rank's message */
} trc_ranks;

/* A barrier that also spreads failure. It is collective, and fails if any rank has failed. Later
 * calls then fail at once, until trc_ranks_finish(). So a caller that cannot return a status may
 * ignore it, and the failure is still reported. */
trc_status trc_ranks_meet(trc_ranks *ranks, trc_error *error);

/* A collective all-reduce: after a barrier, combines `count` values in place on every rank. */
trc_status trc_ranks_reduce(trc_ranks *ranks, trc_reduction how, void *values, size_t count,
                            trc_error *error);

/* A collective broadcast: after a barrier, copies `size` bytes from rank `root` to every rank. */
trc_status trc_ranks_broadcast(trc_ranks *ranks, int root, void *bytes, size_t size,
                               trc_error *error);

/* Returns whether `mine` is true on any rank, or any rank has failed. It is collective. */
bool trc_ranks_any(trc_ranks *ranks, bool mine);

/* A collective all-gather: fills `all` with the items of every rank, in the order of the ranks.
 * Each rank gives its own `count` items of `size` bytes. */
trc_status trc_ranks_gather(trc_ranks *ranks, const void *items, size_t count, size_t size,
                            trc_list *all, trc_error *error);

/* Ends a job, given this rank's `status`. It is collective. If any ranks failed, every rank gets
 * the status and message of the lowest of them. `ranks` is then ready for another job. */
trc_status trc_ranks_finish(trc_ranks *ranks, trc_status status, trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
