#include "DicomScan.h"

#include "DicomOmissions.h"
#include "HelperCalls.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>

namespace trocar
{
namespace
{
using Frames = std::vector<const trc_dicom_frame *>;

size_t countPixels(const trc_dicom_frame &frame)
{
    return static_cast<size_t>(frame.width) * static_cast<size_t>(frame.height);
}

size_t bytesOf(const trc_dicom_frame &frame)
{
    return trc_scalar_size(frame.slice.type) * countPixels(frame);
}

// Rounds up to a multiple of 8, so that pixels of any type may follow.
size_t aligned(size_t bytes)
{
    return (bytes + 7) / 8 * 8;
}

// Loads frames into one block of memory. A frame with a file offset is read directly. Any other
// needs a decoder, and its file is decoded whole, once, by the helper program.
class FrameLoader
{
public:
    FrameLoader(const DicomFolder &folder, Frames frames)
        : folder(folder), frames(std::move(frames))
    {
    }

    trc_status load(trc_buffer *memory, trc_progress progress, trc_error *error)
    {
        size_t total = 0;
        for (const trc_dicom_frame *frame : this->frames) {
            size_t bytes = bytesOf(*frame), start = total;
            if (frame->offset) {
                total += aligned(bytes);
            } else {
                auto [file, isNew] = this->encoded.try_emplace(frame->file, frame, total);
                total += isNew ? aligned(bytes * frame->frame_count) : 0;
                start = file->second.second + bytes * frame->index;
            }
            this->starts.push_back(start);
        }
        TRC_TRY(trc_buffer_reserve(memory, total, 1, "the scan", error));
        this->block = static_cast<char *>(memory->data);
        TRC_TRY(this->decode(progress, error));
        return this->readUncompressed(this->encoded.empty() ? progress : trc_progress{}, error);
    }

    [[nodiscard]] char *pixelsOf(size_t number) const { return this->block + this->starts[number]; }

private:
    trc_status refuse(int file, trc_error *error) const
    {
        return trc_fail(
            error, TRC_INVALID,
            "The pixels in \"%.80s\" are cut short, damaged, or compressed in a way that "
            "is not known. Copy or export the series again.",
            this->folder.nameOf(file).c_str());
    }

    trc_status decode(trc_progress progress, trc_error *error) const
    {
        HelperCalls calls;
        for (const auto &[file, first] : this->encoded) {
            size_t bytes = bytesOf(*first.first) * first.first->frame_count;
            calls.add({Task::DicomPixels, 0, bytes, bytes}, this->folder.files[file],
                      this->block + first.second);
        }
        TRC_TRY(calls.run(progress, error));
        auto file = this->encoded.begin();
        for (const trc_subprocess_call &call : calls.results())
            if (int own = file++->first; call.status != TRC_OK)
                return call.status == TRC_NO_MEMORY
                           ? trc_fail(error, call.status, "%s", call.error.message)
                           : this->refuse(own, error);
        return TRC_OK;
    }

    trc_status readUncompressed(trc_progress progress, trc_error *error) const
    {
        auto read = [this](int item) {
            const trc_dicom_frame &frame = *this->frames[item];
            size_t bytes = bytesOf(frame);
            bool whole = !frame.offset || trc_read_bytes(this->folder.files[frame.file].c_str(),
                                                         frame.offset + bytes * frame.index, bytes,
                                                         this->pixelsOf(item));
            if (whole && frame.offset)
                trc_decode_pixels(&frame.coding, &frame.slice, this->pixelsOf(item),
                                  countPixels(frame));
            return whole;
        };
        int failed = -1;
        TRC_TRY(findFailure(this->frames.size(), read, progress, &failed, error));
        return failed < 0 ? TRC_OK : this->refuse(this->frames[failed]->file, error);
    }

    const DicomFolder &folder;
    Frames frames;
    // For each file that needs decoding: one of its frames, and where its pixels start in `block`.
    std::map<int, std::pair<const trc_dicom_frame *, size_t>> encoded;
    std::vector<size_t> starts;
    char *block = nullptr;
};

// Tells the core whether two frames have the same pixels. It compares their whole files, and caches
// the result for the other frames of those files.
struct PixelComparer {
    const DicomFolder &folder;
    std::map<std::pair<int, int>, bool> results{};

    [[nodiscard]] bool compare(const trc_dicom_frame *a, const trc_dicom_frame *b) const
    {
        if (a->frame_count != b->frame_count || a->slice.type != b->slice.type ||
            std::min(a->width, a->height) < 1 ||
            std::max(a->width, a->height) > TRC_MAX_VOLUME_SIDE)
            return false;
        Frames both;
        for (int index = 0; index < a->frame_count; index++)
            both.insert(both.end(), {a - a->index + index, b - b->index + index});
        FrameLoader loader(this->folder, both);
        trc_buffer memory{};
        bool same = loader.load(&memory, {}, nullptr) == TRC_OK;
        for (size_t i = 0; same && i < both.size(); i += 2)
            same = std::memcmp(loader.pixelsOf(i), loader.pixelsOf(i + 1), bytesOf(*a)) == 0;
        trc_buffer_free(&memory);
        return same;
    }

    static bool haveSamePixels(void *context, const trc_dicom_frame *a, const trc_dicom_frame *b)
    {
        auto *self = static_cast<PixelComparer *>(context);
        auto [result, isNew] = self->results.try_emplace({a->file, b->file});
        if (isNew)
            result->second = self->compare(a, b);
        return result->second;
    }
};
} // namespace

trc_status DicomScan::findSeries(trc_error *error)
{
    std::vector<const char *> paths;
    for (const std::string &path : this->folder.files)
        paths.push_back(path.c_str());
    PixelComparer comparer{this->folder};
    trc_series_request request = {
        this->folder.frames.data(), this->folder.frames.size(),    paths.data(),
        this->folder.chosenFile,    PixelComparer::haveSamePixels, &comparer};
    TRC_TRY(trc_find_series(&request, &this->listing, error));
    return trc_choose_series(&this->listing, this->wanted.c_str(), &this->series, error);
}

trc_status DicomScan::open(const std::string &path, trc_progress progress, trc_error *error)
{
    TRC_TRY(readDicomFolder(path, &this->folder, progress, error));
    TRC_TRY(this->findSeries(error));
    this->randomAccess = true;
    for (size_t i = 0; i < this->series->count; i++) {
        this->slices.push_back(this->frameAt(i).slice);
        this->slices.back().source = static_cast<int>(i);
        this->randomAccess &= this->frameAt(i).offset != 0;
    }
    const trc_dicom_frame &first = this->frameAt(0);
    this->stack = {first.width,
                   first.height,
                   1,
                   {},
                   {},
                   first.thickness,
                   this->slices.data(),
                   static_cast<int>(this->slices.size())};
    std::copy_n(first.across, 3, this->stack.across);
    std::copy_n(first.down, 3, this->stack.down);
    this->oriented = true;
    this->modality = first.modality;
    this->unit = first.unit;
    this->shownInverted = first.shown_inverted;
    this->frameOfReference = first.frame_of_reference;
    if (this->toSuv)
        this->convertToSuv();
    this->warnings = listOmissions(this->folder, this->listing, *this->series,
                                   this->wanted == "Auto" || this->wanted.empty());
    return TRC_OK;
}

// It converts all slices or none.
void DicomScan::convertToSuv()
{
    double firstAcquired = INFINITY;
    for (size_t i = 0; i < this->slices.size(); i++)
        firstAcquired = std::min(firstAcquired, this->frameAt(i).injection.acquired);
    std::vector<trc_slice> converted = this->slices;
    for (trc_slice &slice : converted) {
        double factor = trc_suv_factor(&this->frameAt(slice.source).injection, firstAcquired);
        if (factor == 0)
            return;
        slice.slope *= factor;
        slice.intercept *= factor;
    }
    std::copy(converted.begin(), converted.end(), this->slices.begin());
    this->unit = "SUV";
}

std::string DicomScan::onlyLabelFile() const
{
    std::vector<std::string> found;
    for (const auto &[file, verdict] : this->folder.rejected)
        if (verdict.kind == DicomVerdict::Segmentation || verdict.kind == DicomVerdict::Structures)
            found.push_back(this->folder.files[file]);
    return found.size() == 1 && this->folder.frames.empty() && this->folder.chosenFile < 0
               ? found[0]
               : "";
}

std::pair<std::string, int> DicomScan::sourceOf(const trc_slice &slice) const
{
    const trc_dicom_frame &frame = this->frameAt(slice.source);
    return {this->folder.files[frame.file], frame.frame_count > 1 ? frame.index + 1 : 0};
}

std::vector<std::string> DicomScan::seriesNames() const
{
    std::vector<std::string> names;
    for (size_t i = 0; i < this->listing.series.count; i++)
        names.emplace_back(static_cast<const trc_series *>(this->listing.series.items)[i].name);
    return names;
}

trc_status DicomScan::load(int first, int end, trc_progress progress, trc_error *error)
{
    Frames frames;
    for (int k = first; k < end; k++)
        frames.push_back(&this->frameAt(this->slices[k].source));
    FrameLoader loader(this->folder, frames);
    TRC_TRY(loader.load(&this->pixels, progress, error));
    for (int k = first; k < end; k++)
        this->slices[k].pixels = loader.pixelsOf(k - first);
    return TRC_OK;
}
} // namespace trocar
