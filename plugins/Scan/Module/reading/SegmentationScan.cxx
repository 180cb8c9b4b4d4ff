#include "SegmentationScan.h"

#include "HelperCalls.h"
#include "scan/segments.h"

#include <algorithm>

namespace trocar
{
namespace
{
class SegmentationScan : public Scan
{
public:
    trc_status open(const std::string &path, trc_progress progress, trc_error *error) override
    {
        Message reply;
        TRC_TRY(exchangeWithHelper(Task::Segmentation, path, &reply, progress, error));
        this->labels = makeLabelTable(reply.take<LabelEntry>());
        this->frameOfReference = reply.take<uint64_t>()[0];
        const BlockHeader header = reply.take<BlockHeader>()[0];
        this->layers = reply.take<uint8_t>();
        this->runs = reply.take<trc_segment_run>();
        this->image = trc_volume_default(nullptr, header.type, header.size);
        this->image.components = header.components;
        this->modality = TRC_MODALITY_LABELS;
        this->randomAccess = true;
        return this->setBlock(header, error);
    }

    trc_status load(int first, int end, trc_progress /*progress*/, trc_error *error) override
    {
        int low = std::min(this->slices[first].source, this->slices[end - 1].source);
        TRC_TRY(trc_buffer_reserve(&this->pixels, end - first, this->sliceBytes(), "the labels",
                                   error));
        trc_paint_segments(this->runs.data(), this->runs.size(), this->layers.data(), &this->image,
                           low, low + end - first, this->pixels.data);
        this->setVoxels(this->pixels.data, low, end - first);
        return TRC_OK;
    }

private:
    trc_volume image{};
    std::vector<uint8_t> layers;
    std::vector<trc_segment_run> runs;
};
} // namespace

std::unique_ptr<Scan> newSegmentationScan()
{
    return std::make_unique<SegmentationScan>();
}
} // namespace trocar
