#include "VolumeRenderer.h"

#include "Common/Modality.h"
#include "cuda/self_test.h"

#include <algorithm>
#include <utility>

namespace trocar
{
bool ViewSharing::operator==(const ViewSharing &other) const
{
    for (int row = 0; row < 4; row++)
        if (!std::equal(this->placement.m[row], this->placement.m[row] + 4, other.placement.m[row]))
            return false;
    return this->count == other.count;
}

trc_status VolumeRenderer::setVolume(const Selection &selection,
                                     const std::optional<ViewSharing> &sharing, trc_error *error)
{
    bool same = this->core && selection.isSameAs(this->source) && sharing == this->shared;
    if (!trc_ranks_any(selection.ranks, !same))
        return TRC_OK;
    VolumeRenderer last = std::exchange(*this, {});
    TRC_TRY(viewVolume(selection, &this->input, error));
    this->source = selection;
    this->shared = sharing;
    this->change = findChange(selection.array);
    const trc_volume &view = this->input.view;
    if (last.core && last.change && this->change && last.change->origin == this->change->origin &&
        trc_shearwarp_refresh(last.core.get(), &view,
                              trc_box_unite(last.change->box, this->change->box))) {
        this->core = std::move(last.core);
        this->copy = std::move(last.copy);
        return TRC_OK;
    }
    last = {};
    trc_shearwarp *created = nullptr;
    if (sharing) {
        trc_sharing shares = trc_sharing_make(&view, &sharing->placement, sharing->count);
        TRC_TRY(trc_shearwarp_create_shared(&view, &shares, &created, error));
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

trc_status VolumeRenderer::chooseBackend(Backend wanted, trc_shearwarp_view *view, trc_error *error)
{
    if (!triesGpu(wanted, trc_gpu_test_shearwarp)) {
        this->copy.reset();
        return TRC_OK;
    }
    if (!this->copy) {
        trc_gpu_volume *made = nullptr;
        TRC_TRY(trc_gpu_volume_create(&made, error));
        this->copy.reset(made);
    }
    view->compositor = trc_gpu_volume_compositor(this->copy.get(), wanted == Backend::Auto);
    return TRC_OK;
}

Backend VolumeRenderer::reportBackend() const
{
    const trc_error *failure = this->copy ? trc_gpu_volume_failure(this->copy.get()) : nullptr;
    if (failure)
        reportGpuFallback(*failure);
    return this->copy && !failure ? Backend::CUDA : Backend::CPU;
}
} // namespace trocar
