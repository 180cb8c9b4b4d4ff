/* The processes that work on one job together. The caller supplies the transport.
 *
 * A *collective* function is one that all ranks have to call, in the same order. A rank that fails
 * leaves out the rest and goes straight to trc_ranks_finish(). The others learn of it when they
 * next meet, so nobody waits for ever. With NULL for the ranks, each function does nothing. */
#ifndef TRC_BASE_RANKS_H
#define TRC_BASE_RANKS_H

#include "base/list.h"
#include "base/status.h"

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The first takes bytes, and the others doubles that are not NaN. */
typedef enum trc_reduction { TRC_BITWISE_OR, TRC_GREATEST, TRC_SUM } trc_reduction;

typedef struct trc_ranks {
    int rank, count;
    void *context;
    /* These may wait for the peer, and cannot fail. Meet first, with all memory at hand. */
    void (*send)(void *context, int peer, const void *bytes, size_t size);
    void (*receive)(void *context, int peer, void *bytes, size_t size);
    void (*broadcast)(void *context, int root, void *bytes, size_t size);
    void (*reduce)(void *context, trc_reduction how, void *values, size_t count);

    trc_status failure; /* of another rank, once known; starts as TRC_OK */
    trc_error cause;
} trc_ranks;

/* Collective. Fails if any rank has, and from then on. So a caller that has no status to return
 * may go on with what it has. */
trc_status trc_ranks_meet(trc_ranks *ranks, trc_error *error);

/* Each of these meets first, and leaves every rank with the result. */
trc_status trc_ranks_reduce(trc_ranks *ranks, trc_reduction how, void *values, size_t count,
                            trc_error *error);
trc_status trc_ranks_broadcast(trc_ranks *ranks, int root, void *bytes, size_t size,
                               trc_error *error);
bool trc_ranks_any(trc_ranks *ranks, bool mine);

/* Collective. Fills `all` with the `count` items of each rank, in their order. */
trc_status trc_ranks_gather(trc_ranks *ranks, const void *items, size_t count, size_t size,
                            trc_list *all, trc_error *error);

/* Ends a job with this rank's `status`. Gives every rank the status and the message of the lowest
 * one that failed. */
trc_status trc_ranks_finish(trc_ranks *ranks, trc_status status, trc_error *error);

#ifdef __cplusplus
}
#endif
#endif
