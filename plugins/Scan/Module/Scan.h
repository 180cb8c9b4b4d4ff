// A scan in a file of any format, as a stack of slices in LPS millimetres.
#ifndef TROCAR_SCAN_SCAN_H
#define TROCAR_SCAN_SCAN_H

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

    // Reads the header, and fills in all that is below but the pixels.
    virtual trc_status open(const std::string &path, trc_progress progress, trc_error *error) = 0;
    // Writes the voxels of `piece`, which is not empty. unload() then frees what was read.
    trc_status fill(const trc_grid &grid, trc_box piece, void *voxels, trc_progress progress,
                    trc_error *error);
    // Gives pixels to at least the slices from `first` up to `end`, until it is called again.
    virtual trc_status load(int first, int end, trc_progress progress, trc_error *error) = 0;
    void unload() { trc_buffer_free(&this->pixels); }

    trc_stack stack{};
    std::vector<trc_slice> slices; // what `stack` points to
    bool oriented = false;         // whether the file says how the patient lies
    trc_modality modality = TRC_MODALITY_AUTO;
    std::string unit;
    bool shownInverted = false;
    std::optional<trc_matrix> vectorsToWorld; // if the components are a direction in space
    std::vector<std::string> warnings;

protected:
    [[nodiscard]] virtual bool mayHoldLabels() const { return this->stack.components == 1; }
    // With all slices loaded.
    [[nodiscard]] bool holdsLabels() const;
    // For a file that holds one block of voxels.
    trc_status setBlock(const BlockHeader &header, trc_error *error);
    // `voxels` start at slice `first` of the file, and go on for `count` slices.
    void setVoxels(const void *voxels, int first, int count);
    [[nodiscard]] size_t sliceBytes() const;

    bool randomAccess = false; // whether a few slices cost no more than their share to load
    trc_buffer pixels{};
};

// Shares the items among threads. Gives the first whose `work` was false, or -1.
trc_status findFailure(size_t count, const std::function<bool(int)> &work, trc_progress progress,
                       int *failed, trc_error *error);

} // namespace trocar
#endif
