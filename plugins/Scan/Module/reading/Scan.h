// The base class of each file format. It presents a scan as a stack of slices, in millimetres in
// the patient's LPS coordinates. A reader calls open(), then fill(), then unload().
#ifndef TROCAR_SCAN_SCAN_H
#define TROCAR_SCAN_SCAN_H

#include "Common/pipeline/LabelTable.h"
#include "Scan/Helper/Protocol.h"
#include "base/buffer.h"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace trocar
{
class Scan
{
public:
    Scan() = default;
    Scan(const Scan &) = delete;
    Scan &operator=(const Scan &) = delete;
    virtual ~Scan() { this->unload(); }

    // Reads the header, and sets all of the public members except the slices' pixels.
    virtual trc_status open(const std::string &path, trc_progress progress, trc_error *error) = 0;
    // Loads the slices that `piece` of `grid` needs, and writes its voxels. `piece` must not be
    // empty.
    trc_status fill(const trc_grid &grid, trc_box piece, void *voxels, trc_progress progress,
                    trc_error *error);
    // Loads the pixels of at least the slices from `first` up to `end`. They are valid until the
    // next call.
    virtual trc_status load(int first, int end, trc_progress progress, trc_error *error) = 0;
    // Returns the planes of the sorted slices, which point into `offsets`.
    trc_slice_planes planes(std::vector<double> *offsets) const;
    void unload() { trc_buffer_free(&this->pixels); }

    trc_stack stack{};
    std::vector<trc_slice> slices; // what `stack` points to
    bool oriented = false;         // whether the file states the patient's orientation
    trc_modality modality = TRC_MODALITY_AUTO;
    std::string unit;
    bool shownInverted = false;
    std::optional<trc_matrix> vectorsToWorld; // set if the components are a vector in space
    std::vector<std::string> warnings;
    LabelTable labels;             // not empty if the file or a table names its labels
    uint64_t frameOfReference = 0; // a hash of DICOM's UID, or 0

protected:
    [[nodiscard]] virtual bool mayHoldLabels() const { return this->stack.components == 1; }
    // Guesses from the values whether the scan is a label map. All slices must be loaded.
    [[nodiscard]] bool holdsLabels() const;
    // Sets up the slices of a file that holds one block of voxels.
    trc_status setBlock(const BlockHeader &header, trc_error *error);
    // Points `count` slices, from the file's slice `first` on, at their pixels in `voxels`.
    void setVoxels(const void *voxels, int first, int count);
    [[nodiscard]] size_t sliceBytes() const;

    // Whether some slices can be loaded without reading or decoding the others.
    bool randomAccess = false;
    trc_buffer pixels{};
};

LabelTable makeLabelTable(const std::vector<LabelEntry> &entries);

// Calls `work` for each item, in parallel. Sets `failed` to the first item for which it returned
// false, or to -1.
trc_status findFailure(size_t count, const std::function<bool(int)> &work, trc_progress progress,
                       int *failed, trc_error *error);

} // namespace trocar
#endif
