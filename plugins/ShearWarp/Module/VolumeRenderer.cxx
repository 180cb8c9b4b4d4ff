#include "VolumeRenderer.h"

#include <utility>

namespace trocar
{
trc_status VolumeRenderer::setVolume(const Selection &selection, trc_error *error)
{
    if (this->core && selection.isSameAs(this->source))
        return TRC_OK;
    VolumeRenderer last = std::exchange(*this, {});
    TRC_TRY(viewVolume(selection, &this->input, error));
    this->source = selection;
    this->change = findChange(selection.array);
    if (last.core && last.change && this->change && last.change->origin == this->change->origin &&
        trc_shearwarp_refresh(last.core.get(), &this->input.view,
                              trc_box_unite(last.change->box, this->change->box))) {
        this->core = std::move(last.core);
        return TRC_OK;
    }
    last = {};
    trc_shearwarp *created = nullptr;
    TRC_TRY(trc_shearwarp_create(&this->input.view, &created, error));
    this->core.reset(created);
    return TRC_OK;
}

trc_status VolumeRenderer::render(const trc_shearwarp_view &view, trc_image *image,
                                  trc_error *error)
{
    return trc_shearwarp_render(this->core.get(), &view, image, error);
}

trc_value_summary VolumeRenderer::values()
{
    if (!this->summary)
        this->summary = trc_summarize_values(&this->input.view);
    return *this->summary;
}
} // namespace trocar
