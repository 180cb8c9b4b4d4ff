#include "VolumeRenderer.h"

#include "Common/pipeline/Modality.h"
#include "OverlayColors.h"

#include <vtkDataSetAttributes.h>
#include <vtkImageData.h>

#include <algorithm>
#include <utility>

namespace trocar
{
namespace
{
// Selects another array of the same image. It is null if there is none of that name.
ArraySelection selectBeside(ArraySelection selection, const char *name)
{
    int association = selection.cellData ? vtkDataObject::CELL : vtkDataObject::POINT;
    selection.array = selection.image->GetAttributes(association)->GetArray(name);
    selection.arrayTime = selection.array ? selection.array->GetMTime() : 0;
    selection.component = 0;
    return selection;
}
} // namespace

trc_box CopiedArray::replace(const ArraySelection &now)
{
    if (!trc_ranks_any(now.ranks, !now.isSameAs(std::exchange(this->last, now))))
        return {};
    std::optional<DirtyExtent> old = std::exchange(this->dirty, findDirtyExtent(now.array));
    if (old && this->dirty && old->baseline == this->dirty->baseline && !now.ranks)
        return trc_box_unite(old->box, this->dirty->box);
    const trc_box whole = boxOf(now.extent);
    return trc_box_shift(whole, whole.low, -1);
}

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
        this->tissues = last.tissues;
        this->overlay = last.overlay;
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
    const ArraySelection now = selectBeside(this->source, tissueArrayName);
    CopiedArray copied = std::exchange(this->tissues, {});
    if (!wanted || !now.array)
        return trc_shearwarp_set_labels(this->renderer(), nullptr, {}, error);
    if (const trc_box changed = copied.replace(now); !trc_box_is_empty(changed)) {
        Volume labels;
        TRC_TRY(viewVolume(now, &labels, error));
        TRC_TRY(trc_shearwarp_set_labels(this->renderer(), &labels.view, changed, error));
    }
    this->tissues = copied;
    return TRC_OK;
}

trc_status VolumeRenderer::chooseOverlay(const std::string &name, Tables &tables,
                                         const std::string &prefix, trc_error *error)
{
    CopiedArray copied = std::exchange(this->overlay, {});
    OverlayColors colors;
    TRC_TRY(colors.read(this->source, tables, prefix, error));
    const std::string chosen = name == "Auto" ? colors.automaticArray : name;
    const ArraySelection now = selectBeside(this->source, chosen.c_str());
    if (!now.array && name != "Auto" && name != "None" && !name.empty())
        return trc_fail(
            error, TRC_INVALID,
            "The image has no array named \"%.80s\" to draw as an overlay. Choose Auto.",
            name.c_str());
    // An array that is drawn as the volume itself is no overlay.
    if (!now.array || (name == "Auto" && now.array == this->source.array))
        return trc_shearwarp_set_overlay(this->renderer(), nullptr, {}, error);
    Volume voxels;
    TRC_TRY(viewVolume(now, &voxels, error));
    trc_shearwarp_overlay described{};
    TRC_TRY(colors.describe(chosen, voxels.view, &described, error));
    TRC_TRY(trc_shearwarp_set_overlay(this->renderer(), &described, copied.replace(now), error));
    this->overlay = copied;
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
