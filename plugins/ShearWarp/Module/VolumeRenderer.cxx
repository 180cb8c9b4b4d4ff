#include "VolumeRenderer.h"

#include "Common/pipeline/Modality.h"

#include <vtkDataSetAttributes.h>
#include <vtkImageData.h>

#include <algorithm>
#include <utility>

namespace trocar
{
bool ViewPartition::operator==(const ViewPartition &other) const
{
    for (int row = 0; row < 4; row++)
        if (!std::equal(this->placement.m[row], this->placement.m[row] + 4, other.placement.m[row]))
            return false;
    return this->count == other.count;
}

trc_status VolumeRenderer::setVolume(const ArraySelection &selection,
                                     const std::optional<ViewPartition> &newPartition,
                                     trc_error *error)
{
    bool same = this->core && selection.isSameAs(this->source) && newPartition == this->partition;
    if (!trc_ranks_any(selection.ranks, !same))
        return TRC_OK;
    VolumeRenderer last = std::exchange(*this, {});
    TRC_TRY(viewVolume(selection, &this->input, error));
    this->source = selection;
    this->partition = newPartition;
    this->dirty = findDirtyExtent(selection.array);
    const trc_volume &view = this->input.view;
    if (last.core && last.dirty && this->dirty && last.dirty->baseline == this->dirty->baseline &&
        trc_shearwarp_refresh(last.core.get(), &view,
                              trc_box_unite(last.dirty->box, this->dirty->box))) {
        this->core = std::move(last.core);
        this->gpuVolume = std::move(last.gpuVolume);
        this->fallback = last.fallback;
        this->dirtyTissues = last.dirtyTissues;
        return TRC_OK;
    }
    last = {};
    trc_shearwarp *created = nullptr;
    if (newPartition) {
        trc_sharing kdPartition =
            trc_sharing_make(&view, &newPartition->placement, newPartition->count);
        TRC_TRY(trc_shearwarp_create_shared(&view, &kdPartition, &created, error));
    } else {
        TRC_TRY(trc_shearwarp_create(&view, &created, error));
    }
    this->core.reset(created);
    return TRC_OK;
}

trc_status VolumeRenderer::findProfile(trc_scan_profile *found, trc_error *error)
{
    if (!this->profile) {
        trc_scan_profile made = trc_profile_scan(&this->input.view, statedModality(this->source));
        TRC_TRY(trc_ranks_meet(this->input.view.ranks, error));
        this->profile = made;
    }
    *found = *this->profile;
    return TRC_OK;
}

trc_status VolumeRenderer::styleTissues(bool colorByTissue, Tables &tables,
                                        const std::string &prefix, trc_shearwarp_view *view,
                                        trc_error *error)
{
    TRC_TRY(readTransferFunction(tables, (prefix + "TissueColors").c_str(), 4, &view->label_colors,
                                 error));
    TRC_TRY(readTransferFunction(tables, (prefix + "TissueOpacities").c_str(), 2,
                                 &view->label_opacity, error));
    if (!colorByTissue || view->label_colors.count == 0)
        view->label_colors = colorByTissue ? trc_tissue_colors() : trc_map{};
    return this->updateLabels(colorByTissue || view->label_opacity.count > 0, error);
}

trc_status VolumeRenderer::updateLabels(bool wanted, trc_error *error)
{
    ArraySelection now = this->source;
    int association = now.cellData ? vtkDataObject::CELL : vtkDataObject::POINT;
    now.array = wanted ? now.image->GetAttributes(association)->GetArray(tissueArrayName) : nullptr;
    if (!now.array) {
        this->tissues = {};
        this->dirtyTissues.reset();
        return trc_shearwarp_set_labels(this->renderer(), nullptr, {}, error);
    }
    now.arrayTime = now.array->GetMTime();
    if (!trc_ranks_any(now.ranks, !now.isSameAs(this->tissues)))
        return TRC_OK;
    std::optional<DirtyExtent> last = std::exchange(this->dirtyTissues, {});
    std::optional<DirtyExtent> next = findDirtyExtent(now.array);
    Volume labels;
    TRC_TRY(viewVolume(now, &labels, error));
    trc_box changed = last && next && last->baseline == next->baseline
                          ? trc_box_unite(last->box, next->box)
                          : trc_box_of_size(labels.view.size);
    TRC_TRY(trc_shearwarp_set_labels(this->renderer(), &labels.view, changed, error));
    this->tissues = now;
    this->dirtyTissues = next;
    return TRC_OK;
}

trc_status VolumeRenderer::chooseBackend(Backend wanted, trc_shearwarp_view *view, trc_error *error)
{
    if (!this->fallback.begin(wanted)) {
        this->gpuVolume.reset();
        return TRC_OK;
    }
    if (!this->gpuVolume) {
        trc_gpu_volume *made = nullptr;
        TRC_TRY(trc_gpu_volume_create(&made, error));
        this->gpuVolume.reset(made);
    }
    // The core itself repeats a failed step on the CPU, so that the ranks stay in step.
    view->compositor = trc_gpu_volume_compositor(this->gpuVolume.get(), this->fallback.isAllowed());
    return TRC_OK;
}

void VolumeRenderer::finishPicture()
{
    this->fallback.finish(this->gpuVolume ? trc_gpu_volume_failure(this->gpuVolume.get())
                                          : nullptr);
}
} // namespace trocar
