#include "BlockScan.h"

#include "HelperCalls.h"

#include <algorithm>

namespace trocar
{
namespace
{
class BlockScan : public Scan
{
public:
    BlockScan(Task headerTask, Task voxelTask) : headerTask(headerTask), voxelTask(voxelTask) {}

    trc_status open(const std::string &path, trc_progress progress, trc_error *error) override
    {
        this->file = path;
        BlockHeader header{};
        TRC_TRY(
            callHelper({this->headerTask, 0, sizeof header, 0}, path, &header, progress, error));
        if (Message reply; this->headerTask == Task::NrrdHeader) {
            TRC_TRY(exchangeWithHelper(Task::NrrdLabels, path, &reply, progress, error));
            this->labels = makeLabelTable(reply.take<LabelEntry>());
            this->modality = this->labels.empty() ? TRC_MODALITY_AUTO : TRC_MODALITY_LABELS;
        }
        return this->setBlock(header, error);
    }

    trc_status load(int first, int end, trc_progress progress, trc_error *error) override
    {
        size_t bytes = this->sliceBytes();
        int low = std::min(this->slices[first].source, this->slices[end - 1].source);
        TRC_TRY(trc_buffer_reserve(&this->pixels, end - first, bytes, "the scan", error));
        TRC_TRY(callHelper(
            {this->voxelTask, low * bytes, (end - first) * bytes, this->stack.count * bytes},
            this->file, this->pixels.data, progress, error));
        this->setVoxels(this->pixels.data, low, end - first);
        return TRC_OK;
    }

private:
    Task headerTask, voxelTask;
    std::string file;
};
} // namespace

std::unique_ptr<Scan> newNrrdScan()
{
    return std::make_unique<BlockScan>(Task::NrrdHeader, Task::NrrdVoxels);
}

std::unique_ptr<Scan> newMetaScan()
{
    return std::make_unique<BlockScan>(Task::MetaHeader, Task::MetaVoxels);
}
} // namespace trocar
