#include "VolumeRenderer.h"

#include <vtkImageData.h>

namespace trocar
{
trc_status VolumeRenderer::setVolume(vtkImageData *image, vtkDataArray *array, bool cellData,
                                     int component, trc_error *error)
{
    // An image's time covers its arrays and its geometry, and no two images share one.
    auto wanted = std::make_tuple(image->GetMTime(), array, component);
    if (this->core && wanted == this->source)
        return TRC_OK;
    *this = {};
    TRC_TRY(viewVolume(image, array, cellData, component, &this->input, error));
    trc_shearwarp *created = nullptr;
    TRC_TRY(trc_shearwarp_create(&this->input.view, &created, error));
    this->core.reset(created);
    this->source = wanted;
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
