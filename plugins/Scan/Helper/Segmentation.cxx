// Reads a DICOM segmentation: binary, fractional or a label map.
#include "DicomHeader.h"
#include "Tasks.h"
#include "scan/segments.h"

#include <gdcmPixmapReader.h>

#include <algorithm>
#include <map>

namespace trocar
{
namespace
{
int firstWord(const DicomHeader &header, Tag tag, Tag macro = Tag::NoMacro)
{
    std::vector<uint16_t> words = header.binary<uint16_t>(tag, macro);
    return words.empty() ? 0 : words[0];
}

std::map<int, LabelEntry> findSegments(const DicomHeader &header)
{
    std::map<int, LabelEntry> segments;
    header.forEachItem(Tag::Segments, [&](const DicomHeader &item) {
        LabelEntry entry = {firstWord(item, Tag::SegmentNumber)};
        copyUtf8(toUtf8(item.text(Tag::SegmentLabel), header.text(Tag::CharacterSet)), entry.name,
                 sizeof entry.name);
        if (auto lab = item.binary<uint16_t>(Tag::SegmentColor); lab.size() == 3) {
            entry.coding = LabelEntry::Lab;
            for (int i = 0; i < 3; i++)
                entry.color[i] = i ? lab[i] / 257.0 - 128 : lab[i] / 655.35;
        }
        segments[entry.label] = entry;
    });
    return segments;
}

// Sets the size and the first two axes of `block`, and lists the frames.
trc_status findFrames(DicomHeader &header, BlockHeader *block,
                      std::vector<trc_segment_frame> *frames, trc_error *error)
{
    const bool isLabelMap = header.text(Tag::SegmentationType) == "LABELMAP";
    const std::vector<double> axes = header.numbers(Tag::Orientation, Tag::OrientationMacro),
                              spacing = header.numbers(Tag::PixelSpacing, Tag::MeasuresMacro);
    block->size[0] = firstWord(header, Tag::Columns);
    block->size[1] = firstWord(header, Tag::Rows);
    if (std::max(block->size[0], block->size[1]) > TRC_MAX_VOLUME_SIDE)
        return trc_fail(error, TRC_TOO_LARGE, "It has over %d voxels a side.", TRC_MAX_VOLUME_SIDE);
    const auto count = static_cast<size_t>(std::max(header.number(Tag::NumberOfFrames, 1), 1.0));
    if (!block->size[0] || !block->size[1] || count > std::max<size_t>(header.describedFrames(), 1))
        return failAsDamaged(error);
    for (; header.frame < count; header.frame++) {
        std::vector<double> position = header.numbers(Tag::Position, Tag::PositionMacro),
                            own = header.numbers(Tag::Orientation, Tag::OrientationMacro);
        if (position.size() != 3 || own.size() != 6 || spacing.size() != 2 || header.garbled)
            return trc_fail(error, TRC_INVALID,
                            "Frame %zu does not give its position, orientation and pixel spacing.",
                            header.frame + 1);
        if (!std::equal(own.begin(), own.end(), axes.begin(),
                        [](double a, double b) { return std::abs(a - b) < 1e-3; }))
            return trc_fail(error, TRC_INVALID, "Its frames are not parallel. Export it again.");
        int label = isLabelMap ? 0 : firstWord(header, Tag::ReferencedSegment, Tag::SegmentMacro);
        if (!label && !isLabelMap)
            return trc_fail(error, TRC_INVALID, "Frame %zu names no segment.", header.frame + 1);
        frames->push_back({{position[0], position[1], position[2]},
                           header.number(Tag::SliceThickness, 0, Tag::MeasuresMacro),
                           label,
                           {}});
    }
    header.frame = 0;
    block->indexToWorld = trc_matrix_identity();
    for (int i = 0; i < 6; i++)
        block->indexToWorld.m[i % 3][i / 3] = axes[i] * spacing[1 - i / 3];
    return trc_place_segment_frames(frames->data(), count,
                                    header.number(Tag::SpacingBetweenSlices, 0, Tag::MeasuresMacro),
                                    &block->indexToWorld, &block->size[2], error);
}

// Pixels that need no decoder stay where `reader` has them.
trc_status findPixels(const std::string &path, const gdcm::Reader &reader, std::string *decoded,
                      trc_segment_pixels *pixels, trc_error *error)
{
    const gdcm::DataElement &element =
        reader.GetFile().GetDataSet().GetDataElement(gdcmTag(Tag::PixelData));
    if (pixels->bits != 1 && pixels->bits != 8 && pixels->bits != 16)
        return trc_fail(error, TRC_INVALID, "It has %d bits a pixel, not 1, 8 or 16.",
                        pixels->bits);
    if (element.IsEmpty())
        return failAsDamaged(error);
    if (const gdcm::ByteValue *plain = element.GetByteValue()) {
        pixels->bytes = reinterpret_cast<const uint8_t *>(plain->GetPointer());
        pixels->size = plain->GetLength();
        return TRC_OK;
    }
    gdcm::PixmapReader decoder;
    bool isRead = pixels->bits > 1 && readWhole(path, &decoder);
    decoded->resize(isRead ? decoder.GetPixmap().GetBufferLength() : 0);
    if (!isRead || !decoder.GetPixmap().GetBuffer(decoded->data()))
        return trc_fail(error, TRC_INVALID,
                        "Its pixels are damaged, or compressed in a way that is not known.");
    pixels->bytes = reinterpret_cast<const uint8_t *>(decoded->data());
    pixels->size = decoded->size();
    return TRC_OK;
}
} // namespace

trc_status readSegmentation(const std::string &path, Message *reply, trc_error *error)
{
    gdcm::Reader reader;
    if (!readWhole(path, &reader))
        return failAsDamaged(error);
    DicomHeader header(reader.GetFile());
    BlockHeader block{};
    std::vector<trc_segment_frame> frames;
    TRC_TRY(findFrames(header, &block, &frames, error));
    trc_segment_pixels pixels = {nullptr,
                                 0,
                                 block.size[0],
                                 block.size[1],
                                 firstWord(header, Tag::BitsAllocated),
                                 std::max(firstWord(header, Tag::FullFraction), 1),
                                 firstWord(header, Tag::PaddingValue)};
    pixels.full = pixels.bits == 1 ? 1 : pixels.full;
    std::string decoded;
    TRC_TRY(findPixels(path, reader, &decoded, &pixels, error));
    trc_list list{};
    std::unique_ptr<trc_list, void (*)(trc_list *)> owner(&list, trc_list_free);
    TRC_TRY(trc_find_segment_runs(&pixels, frames.data(), frames.size(), &list, error));
    const auto *runs = static_cast<const trc_segment_run *>(list.items);
    std::vector<uint8_t> layers(TRC_SEGMENT_LABELS);
    TRC_TRY(
        trc_assign_layers(runs, list.count, block.size, layers.data(), &block.components, error));
    bool isWide =
        std::any_of(runs, runs + list.count, [](auto run) { return run.label > UINT8_MAX; });
    block.type = isWide ? TRC_UINT16 : TRC_UINT8;
    block.slope = 1;
    block.oriented = true;
    std::vector<LabelEntry> entries;
    for (const auto &[label, entry] : findSegments(header))
        if (frames[0].label || label != pixels.padding)
            entries.push_back(entry);
    const uint64_t frameOfReference = hashOf(header.text(Tag::FrameOfReference));
    reply->put(entries);
    reply->put(&frameOfReference, 1);
    reply->put(&block, 1);
    reply->put(layers);
    reply->put(runs, list.count);
    return TRC_OK;
}
} // namespace trocar
