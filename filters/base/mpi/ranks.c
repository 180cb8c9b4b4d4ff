#include "base/ranks.h"

#include <string.h>

/* Finds the lowest rank that has failed, if any, and copies its status and message to all ranks. */
static void agree_on_failure(trc_ranks *ranks, trc_status status, const trc_error *error)
{
    /* The only ordering reduction is the maximum, so a lower rank gets a higher priority. */
    double priority = status == TRC_OK ? 0 : ranks->count - ranks->rank;
    ranks->reduce(ranks->context, TRC_GREATEST, &priority, 1);
    if (priority == 0)
        return;
    int root = ranks->count - (int)priority;
    if (root == ranks->rank) {
        const char *message = error ? error->message : "It failed.";
        ranks->failure = root ? trc_fail(&ranks->cause, status, "On rank %d: %s", root, message)
                              : trc_fail(&ranks->cause, status, "%s", message);
    }
    ranks->broadcast(ranks->context, root, &ranks->failure, sizeof ranks->failure);
    ranks->broadcast(ranks->context, root, &ranks->cause, sizeof ranks->cause);
}

static trc_status known_failure(const trc_ranks *ranks, trc_error *error)
{
    if (ranks->failure != TRC_OK && error)
        *error = ranks->cause;
    return ranks->failure;
}

trc_status trc_ranks_meet(trc_ranks *ranks, trc_error *error)
{
    if (!ranks)
        return TRC_OK;
    if (ranks->failure == TRC_OK)
        agree_on_failure(ranks, TRC_OK, NULL);
    return known_failure(ranks, error);
}

trc_status trc_ranks_reduce(trc_ranks *ranks, trc_reduction how, void *values, size_t count,
                            trc_error *error)
{
    TRC_TRY(trc_ranks_meet(ranks, error));
    if (ranks)
        ranks->reduce(ranks->context, how, values, count);
    return TRC_OK;
}

trc_status trc_ranks_broadcast(trc_ranks *ranks, int root, void *bytes, size_t size,
                               trc_error *error)
{
    TRC_TRY(trc_ranks_meet(ranks, error));
    if (ranks)
        ranks->broadcast(ranks->context, root, bytes, size);
    return TRC_OK;
}

bool trc_ranks_any(trc_ranks *ranks, bool mine)
{
    return trc_ranks_reduce(ranks, TRC_BITWISE_OR, &mine, sizeof mine, NULL) != TRC_OK || mine;
}

trc_status trc_ranks_gather(trc_ranks *ranks, const void *items, size_t count, size_t size,
                            trc_list *all, trc_error *error)
{
    all->count = 0;
    for (int root = 0; root < (ranks ? ranks->count : 1); root++) {
        size_t more = count;
        TRC_TRY(trc_ranks_broadcast(ranks, root, &more, sizeof more, error));
        if (!more)
            continue;
        if (!trc_list_reserve(all, all->count + more, size))
            return trc_fail(error, TRC_NO_MEMORY, "Not enough memory for what the ranks hold.");
        char *end = (char *)all->items + all->count * size;
        if (!ranks || root == ranks->rank)
            memcpy(end, items, more * size);
        TRC_TRY(trc_ranks_broadcast(ranks, root, end, more * size, error));
        all->count += more;
    }
    return TRC_OK;
}

trc_status trc_ranks_finish(trc_ranks *ranks, trc_status status, trc_error *error)
{
    if (!ranks)
        return status;
    if (ranks->failure == TRC_OK)
        agree_on_failure(ranks, status, error);
    status = known_failure(ranks, error);
    ranks->failure = TRC_OK;
    return status;
}
