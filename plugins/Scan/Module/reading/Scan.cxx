#include "Scan.h"

#include "base/statistics.h"
#include "scan/coordinates.h"

#include <vtkMath.h>

#include <algorithm>

namespace trocar
{
bool Scan::holdsLabels() const
{
    auto byFile = [](const trc_slice &a, const trc_slice &b) { return a.source < b.source; };
    const trc_slice &first = *std::min_element(this->slices.begin(), this->slices.end(), byFile);
    const int size[3] = {this->stack.width, this->stack.height, this->stack.count};
    trc_volume stored = trc_volume_default(first.pixels, first.type, size);
    return first.slope == 1 && trc_holds_labels(&stored);
}

trc_status Scan::fill(const trc_grid &grid, trc_box piece, void *voxels, trc_progress progress,
                      trc_error *error)
{
    // Labels must not be interpolated. All ranks have to agree on whether the scan holds labels, so
    // each of them then loads and checks all slices.
    bool areLabels = this->modality == TRC_MODALITY_LABELS;
    bool checkLabels = grid.resampled && !areLabels && this->mayHoldLabels();
    int layers = piece.high[2] - piece.low[2];
    size_t layerBytes =
        trc_box_count(piece) / layers * this->stack.components * trc_scalar_size(grid.type);
    // A batch of about 12 MB stays in the cache, and avoids holding the scan in memory twice.
    int batch = this->randomAccess && !checkLabels
                    ? std::max(static_cast<int>((size_t{12} << 20) / this->sliceBytes()), 16)
                    : layers;
    for (int done = 0; done < layers; done += batch) {
        trc_box part = piece;
        part.low[2] += done;
        part.high[2] = std::min(part.low[2] + batch, piece.high[2]);
        int sources[2] = {0, this->stack.count};
        if (!checkLabels)
            trc_stack_sources(&this->stack, &grid, part, sources);
        double start = 1.0 * done / layers,
               fraction = 1.0 * std::min(batch, layers - done) / layers;
        trc_stretch loading = {progress, start, 0.9 * fraction},
                    filling = {progress, start + 0.9 * fraction, 0.1 * fraction};
        TRC_TRY(this->load(sources[0], sources[1], trc_progress_along(&loading), error));
        TRC_TRY(trc_stack_fill(
            &this->stack, &grid, part, areLabels || (checkLabels && this->holdsLabels()),
            static_cast<char *>(voxels) + done * layerBytes, trc_progress_along(&filling), error));
    }
    if (this->vectorsToWorld)
        trc_transform_vectors(&*this->vectorsToWorld, grid.type, voxels, trc_box_count(piece));
    return TRC_OK;
}

trc_status Scan::setBlock(const BlockHeader &header, trc_error *error)
{
    trc_slice model{};
    model.type = header.type;
    model.slope = header.slope;
    model.intercept = header.intercept;
    this->oriented = header.oriented;
    if (header.vectors && header.type >= TRC_FLOAT32)
        this->vectorsToWorld = header.vectorsToWorld;
    this->slices.resize(std::clamp(header.size[2], 0, int{TRC_MAX_VOLUME_SIDE}));
    return trc_stack_of_block(header.size, header.components, &header.indexToWorld, model,
                              this->slices.data(), &this->stack, error);
}

trc_slice_planes Scan::planes(std::vector<double> *offsets) const
{
    trc_slice_planes found{};
    trc_cross(this->stack.across, this->stack.down, found.normal);
    trc_normalize(found.normal);
    for (const trc_slice &slice : this->slices)
        offsets->push_back(trc_dot(found.normal, slice.position));
    found.offsets = offsets->data();
    found.count = static_cast<int>(offsets->size());
    return found;
}

size_t Scan::sliceBytes() const
{
    return trc_scalar_size(this->slices[0].type) * this->stack.components * this->stack.width *
           this->stack.height;
}

void Scan::setVoxels(const void *voxels, int first, int count)
{
    for (trc_slice &slice : this->slices)
        if (slice.source >= first && slice.source < first + count)
            slice.pixels =
                static_cast<const char *>(voxels) + (slice.source - first) * this->sliceBytes();
}

LabelTable makeLabelTable(const std::vector<LabelEntry> &entries)
{
    LabelTable table;
    for (const LabelEntry &entry : entries) {
        Label label = describeLabel({}, entry.label);
        if (entry.name[0])
            label.name = entry.name;
        if (entry.coding == LabelEntry::Lab)
            vtkMath::LabToRGB(entry.color, label.color.data());
        for (int i = 0; entry.coding == LabelEntry::Rgb && i < 3; i++)
            label.color[i] = entry.color[i] > 0 ? std::min(entry.color[i], 1.0) : 0;
        if (entry.label > 0 && entry.label <= TRC_MAX_LABEL)
            table.emplace(entry.label, label);
    }
    return table;
}

trc_status findFailure(size_t count, const std::function<bool(int)> &work, trc_progress progress,
                       int *failed, trc_error *error)
{
    std::vector<char> done(count);
    auto each = [&](int item) { done[item] = static_cast<char>(work(item)); };
    auto call = [](const void *job, int item) {
        (*static_cast<const decltype(each) *>(job))(item);
    };
    TRC_TRY(trc_for_each(static_cast<int>(count), call, &each, progress, error));
    auto first = std::find(done.begin(), done.end(), 0);
    *failed = first == done.end() ? -1 : static_cast<int>(first - done.begin());
    return TRC_OK;
}

} // namespace trocar
