// Saves outlines or labels as an RT Structure Set that refers to the DICOM series behind them.
#include "Common/mpi/Ranks.h"
#include "Common/pipeline/CoreRunner.h"
#include "Common/pipeline/Requests.h"
#include "FileWriters.h"
#include "Outlines.h"
#include "base/os/file.h"
#include "reading/DicomScan.h"
#include "reading/HelperCalls.h"
#include "vtkScanReader.h"

#include <vtkPolyData.h>

#include <filesystem>
#include <set>

namespace trocar
{
namespace
{
// Returns the grid of `count` of a stack's slices, from slice `first` on.
trc_volume gridOf(const trc_stack &stack, int first, int count)
{
    const int size[3] = {stack.width, stack.height, count};
    trc_volume grid = trc_volume_default(&stack, TRC_UINT8, size); // its voxels are never read
    const double *start = stack.slices[first].position,
                 *end = stack.slices[first + count - 1].position;
    double normal[3];
    trc_cross(stack.across, stack.down, normal);
    trc_normalize(normal);
    for (int axis = 0; axis < 3; axis++) {
        double *row = grid.index_to_world.m[axis];
        row[0] = stack.across[axis], row[1] = stack.down[axis], row[3] = start[axis];
        row[2] = count > 1 ? (end[axis] - start[axis]) / (count - 1) : normal[axis];
    }
    return grid;
}

trc_status findSeries(vtkAlgorithm *writer, const std::string &path, const DicomScan **series,
                      trc_error *error)
{
    vtkScanReader *reader = vtkScanReader::Behind(writer);
    *series = dynamic_cast<const DicomScan *>(reader ? reader->GetScan() : nullptr);
    if (!*series)
        return trc_fail(error, TRC_INVALID,
                        "A structure set has to refer to a DICOM series. Put the labels on one "
                        "with Add Overlay, or save a .seg.nrrd.");
    if (findUpstream(writer, [](vtkAlgorithm *each) { return each->IsA("vtkChainMail"); }))
        return trc_fail(
            error, TRC_INVALID,
            "Structures of an operated scan do not fit its DICOM series. Save a .seg.nrrd.");
    for (const trc_slice &slice : (*series)->slices)
        if (std::error_code ignored;
            std::filesystem::equivalent((*series)->sourceOf(slice).first, path, ignored))
            return trc_fail(error, TRC_INVALID,
                            "That is a slice of the scan. Choose another name.");
    return TRC_OK;
}

// Collective. Labels are sampled on the series' own slices, which may be tilted or uneven.
trc_status findOutlines(vtkAlgorithm *writer, const trc_stack &stack, trc_ranks *ranks,
                        Outlines *outlines, trc_error *error)
{
    if (auto *lines = vtkPolyData::SafeDownCast(writer->GetInputDataObject(0, 0)))
        return outlines->read(lines, gridOf(stack, 0, stack.count), ranks, error);
    GatheredImage image;
    int highest = 0;
    TRC_TRY(gatherLabels(writer, ranks, &image, &highest, error));
    outlines->labels = readLabelTable(image.chosen.image);
    for (int k = 0; isRoot(ranks) && k < stack.count; k++) {
        const trc_volume slice = gridOf(stack, k, 1);
        TRC_TRY(trc_structures_trace(&outlines->structures, &image.whole, &slice, error));
    }
    return TRC_OK;
}

// Cuts the keyholes of each slice, and gives the slice of each outline that results.
trc_status arrangeBySlice(const trc_structures &all, const Scan &series, trc_structures *joined,
                          std::vector<int> *slices, trc_error *error)
{
    const trc_stack &stack = series.stack;
    std::vector<double> offsets;
    const trc_slice_planes planes = series.planes(&offsets);
    std::vector<std::vector<size_t>> numbers(stack.count);
    for (size_t i = 0; i < all.outlines.count; i++) {
        int k = trc_find_outline_slice(&all, i, &planes);
        if (k < 0)
            return trc_fail(
                error, TRC_INVALID,
                "An outline does not lie on a slice of the DICOM series: it runs across them, or "
                "the scan was resampled. Add the outlines with Add Overlay, and save its labels.");
        numbers[k].push_back(i);
    }
    for (int k = 0; k < stack.count; k++) {
        TRC_TRY(
            trc_structures_cut_keyholes(&all, numbers[k].data(), numbers[k].size(), joined, error));
        slices->resize(joined->outlines.count, k);
    }
    if (slices->empty())
        return trc_fail(error, TRC_INVALID, "No label crosses a slice of the DICOM series.");
    return TRC_OK;
}

Message makeRequest(const Outlines &joined, const std::vector<int> &slices, const DicomScan &series)
{
    const auto *outlines = static_cast<const trc_outline *>(joined.structures.outlines.items);
    std::set<int> present;
    for (size_t i = 0; i < slices.size(); i++)
        present.insert(outlines[i].label);
    std::vector<LabelEntry> entries;
    for (int number : present) {
        const auto [name, color, opacity] = describeLabel(joined.labels, number);
        entries.push_back({number, 0, LabelEntry::Rgb, {color[0], color[1], color[2]}, {}});
        name.copy(entries.back().name, sizeof entries.back().name - 1);
    }
    std::vector<int> frames;
    std::string paths;
    for (const trc_slice &slice : series.slices) {
        const auto [path, frame] = series.sourceOf(slice);
        frames.push_back(frame);
        paths.append(path).push_back('\0');
    }
    Message request;
    request.put(entries);
    request.put(outlines, slices.size());
    request.put(static_cast<const double *>(joined.structures.points.items),
                3 * joined.structures.points.count);
    request.put(slices);
    request.put(frames);
    request.put(paths.data(), paths.size());
    return request;
}
} // namespace

trc_status saveStructureSet(vtkAlgorithm *writer, const std::string &path, trc_ranks *ranks,
                            trc_error *error)
{
    const DicomScan *series = nullptr;
    TRC_TRY(findSeries(writer, path, &series, error));
    Outlines found, joined;
    TRC_TRY(findOutlines(writer, series->stack, ranks, &found, error));
    if (!isRoot(ranks))
        return TRC_OK;
    std::vector<int> slices;
    TRC_TRY(arrangeBySlice(found.structures, *series, &joined.structures, &slices, error));
    joined.labels = found.labels;
    Message message = makeRequest(joined, slices, *series);
    TRC_TRY(exchangeWithHelper(Task::StructureSetFile, path, &message, progressOf(writer), error));
    return trc_write_bytes_atomically(path.c_str(), message.bytes.data(), message.bytes.size(),
                                      error);
}
} // namespace trocar
