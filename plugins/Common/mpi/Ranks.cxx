#include "Common/mpi/Ranks.h"

#include "Common/pipeline/Requests.h"
#include "base/mpi/cpu_cores.h"

#include <vtkInformation.h>
#include <vtkMultiProcessController.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <algorithm>

namespace trocar
{
namespace
{
constexpr int tag = 27183;
constexpr size_t chunk = 1 << 20; // bytes in one message, because MPI's counts are ints
int knownLocalRank = -1;

vtkMultiProcessController *controller()
{
    return vtkMultiProcessController::GetGlobalController();
}

void send(void * /*context*/, int peer, const void *bytes, size_t size)
{
    if (size)
        controller()->Send(static_cast<const char *>(bytes), static_cast<vtkIdType>(size), peer,
                           tag);
}

void receive(void * /*context*/, int peer, void *bytes, size_t size)
{
    if (size)
        controller()->Receive(static_cast<char *>(bytes), static_cast<vtkIdType>(size), peer, tag);
}

void broadcast(void * /*context*/, int root, void *bytes, size_t size)
{
    for (size_t done = 0; done < size; done += chunk)
        controller()->Broadcast(static_cast<char *>(bytes) + done,
                                static_cast<vtkIdType>(std::min(chunk, size - done)), root);
}

template <typename Value> void reduceAs(int operation, void *values, size_t count)
{
    static Value sendBuffer[chunk / sizeof(Value)];
    for (size_t done = 0; done < count; done += std::size(sendBuffer)) {
        Value *first = static_cast<Value *>(values) + done;
        size_t length = std::min(std::size(sendBuffer), count - done);
        std::copy_n(first, length, sendBuffer);
        controller()->AllReduce(sendBuffer, first, static_cast<vtkIdType>(length), operation);
    }
}

void reduce(void * /*context*/, trc_reduction how, void *values, size_t count)
{
    if (how == TRC_BITWISE_OR)
        reduceAs<unsigned char>(vtkCommunicator::BITWISE_OR_OP, values, count);
    else
        reduceAs<double>(how == TRC_SUM ? vtkCommunicator::SUM_OP : vtkCommunicator::MAX_OP, values,
                         count);
}
} // namespace

trc_ranks *allRanks()
{
    if (!controller() || controller()->GetNumberOfProcesses() < 2)
        return nullptr;
    static trc_ranks ranks = {controller()->GetLocalProcessId(),
                              controller()->GetNumberOfProcesses(),
                              nullptr,
                              send,
                              receive,
                              broadcast,
                              reduce,
                              TRC_OK,
                              {}};
    return &ranks;
}

trc_ranks *ranksOf(vtkInformation *request, vtkInformationVector *outputs)
{
    using Pipeline = vtkStreamingDemandDrivenPipeline;
    vtkInformation *output = requestedOutput(request, outputs);
    trc_ranks *ranks = allRanks();
    return ranks && output->Get(Pipeline::UPDATE_NUMBER_OF_PIECES()) == ranks->count &&
                   output->Get(Pipeline::UPDATE_PIECE_NUMBER()) == ranks->rank
               ? ranks
               : nullptr;
}

trc_status runCollective(trc_ranks *ranks, const std::function<trc_status(trc_error *)> &work,
                         trc_error *error)
{
    trc_status status = TRC_OK;
    if (ranks && knownLocalRank < 0) {
        int number = 0;
        status = trc_ranks_finish(ranks, trc_divide_cpu_cores(ranks, &number, error), error);
        knownLocalRank = status == TRC_OK ? number : -1;
    }
    return status == TRC_OK ? trc_ranks_finish(ranks, work(error), error) : status;
}

int localRank()
{
    return std::max(knownLocalRank, 0);
}

int lowestRankWith(trc_ranks *ranks, bool has)
{
    if (!ranks)
        return !has;
    double fromTheEnd = has ? ranks->count - ranks->rank : 0;
    trc_ranks_reduce(ranks, TRC_GREATEST, &fromTheEnd, 1, nullptr);
    return ranks->count - static_cast<int>(fromTheEnd);
}

trc_status allReduceBounds(trc_ranks *ranks, double bounds[6], trc_error *error)
{
    // Negating the minima lets a single maximum reduce all six.
    double ends[6];
    for (int i = 0; i < 6; i++)
        ends[i] = i % 2 ? bounds[i] : -bounds[i];
    TRC_TRY(trc_ranks_reduce(ranks, TRC_GREATEST, ends, 6, error));
    for (int i = 0; i < 6; i++)
        bounds[i] = i % 2 ? ends[i] : -ends[i];
    return TRC_OK;
}
} // namespace trocar
