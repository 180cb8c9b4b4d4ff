#include "base/ranks.h"

#include <string.h>

static void compare_notes(trc_ranks *ranks, trc_status status, const trc_error *error)
{
    double lowest_from_the_end = status == TRC_OK ? 0 : ranks->count - ranks->rank;
    ranks->reduce(ranks->context, TRC_GREATEST, &lowest_from_the_end, 1);
    if (lowest_from_the_end == 0)
        return;
    int root = ranks->count - (int)lowest_from_the_end;
    if (root == ranks->rank) {
        const char *message = error ? error->message : "It failed.";
        ranks->failure = root ? trc_fail(&ranks->cause, status, "On rank %d: %s", root, message)
                              : trc_fail(&ranks->cause, status, "%s", message);
    }
    ranks->broadcast(ranks->context, root, &ranks->failure, sizeof ranks->failure);
    ranks->broadcast(ranks->context, root, &ranks->cause, sizeof ranks->cause);
}

static trc_status report(const trc_ranks *ranks, trc_error *error)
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
        compare_notes(ranks, TRC_OK, NULL);
    return report(ranks, error);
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
        compare_notes(ranks, status, error);
    status = report(ranks, error);
    ranks->failure = TRC_OK;
    return status;
}
