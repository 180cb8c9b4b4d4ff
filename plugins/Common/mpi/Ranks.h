// ParaView's MPI controller as the cores' ranks.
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
// Null in a process that is alone.
trc_ranks *allRanks();

// Null unless the request is for one piece on each rank. Otherwise this rank may be running alone.
trc_ranks *ranksOf(vtkInformation *request, vtkInformationVector *outputs);

inline bool isRoot(const trc_ranks *ranks)
{
    return !ranks || ranks->rank == 0;
}

// Runs and finishes a collective job. The first one divides each machine's cores among its ranks.
trc_status runCollective(trc_ranks *ranks, const std::function<trc_status(trc_error *)> &work,
                         trc_error *error);

// This rank's number among those on its machine, once a job has run.
int localRank();

// The rest are collective. This one gives the number of ranks if none has it.
int lowestRankWith(trc_ranks *ranks, bool has);

// Widens low and high x, y and z to those of all ranks.
trc_status allReduceBounds(trc_ranks *ranks, double bounds[6], trc_error *error);

// Replaces `items` with those of all ranks, in their order.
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

// Replaces `items` with those of `root`.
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
