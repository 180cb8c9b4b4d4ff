// Presents ParaView's MPI controller to the cores as a trc_ranks. A function that is called
// collective must be called by every rank, in the same order. Null `ranks` mean a single process.
#ifndef TROCAR_COMMON_MPI_RANKS_H
#define TROCAR_COMMON_MPI_RANKS_H

#include "base/ranks.h"

#include <functional>
#include <memory>
#include <vector>

class vtkInformation;
class vtkInformationVector;

namespace trocar
{
// Returns the ranks of this server, or null if it is a single process.
trc_ranks *allRanks();

// Returns the ranks if `request` asks each of them for its own piece. Otherwise it returns null,
// because this rank may be running the filter alone.
trc_ranks *ranksOf(vtkInformation *request, vtkInformationVector *outputs);

inline bool isRoot(const trc_ranks *ranks)
{
    return !ranks || ranks->rank == 0;
}

// Collective. Calls `work` on every rank, and fails on all if it fails on any. The first call also
// divides each machine's CPU cores among its ranks.
trc_status runCollective(trc_ranks *ranks, const std::function<trc_status(trc_error *)> &work,
                         trc_error *error);

// Returns this rank's index among those on its machine. It is 0 until runCollective() has run.
int localRank();

// Collective. Returns the lowest rank for which `has` is true, or the number of ranks if there is
// none.
int lowestRankWith(trc_ranks *ranks, bool has);

// Collective. Replaces `bounds`, in VTK's order, with the union of every rank's.
trc_status allReduceBounds(trc_ranks *ranks, double bounds[6], trc_error *error);

// Collective. Replaces `items` with those of all ranks, in the order of the ranks.
template <typename Item>
trc_status allGather(trc_ranks *ranks, std::vector<Item> *items, trc_error *error)
{
    if (!ranks)
        return TRC_OK;
    trc_list all = {};
    std::unique_ptr<trc_list, void (*)(trc_list *)> owner(&all, trc_list_free);
    TRC_TRY(trc_ranks_gather(ranks, items->data(), items->size(), sizeof(Item), &all, error));
    items->assign(static_cast<Item *>(all.items), static_cast<Item *>(all.items) + all.count);
    return TRC_OK;
}

// Collective. Replaces `items` with those of the rank `root`.
template <typename Item>
trc_status broadcastFrom(trc_ranks *ranks, int root, std::vector<Item> *items, trc_error *error)
{
    size_t count = items->size();
    TRC_TRY(trc_ranks_broadcast(ranks, root, &count, sizeof count, error));
    items->resize(count);
    return trc_ranks_broadcast(ranks, root, items->data(), count * sizeof(Item), error);
}
} // namespace trocar
#endif
