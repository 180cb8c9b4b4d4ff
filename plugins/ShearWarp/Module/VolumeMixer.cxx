#include "VolumeMixer.h"

#include "base/volume_mixing.h"

#include <vtkCommand.h>

#include <algorithm>

namespace trocar
{
VolumeMixer::~VolumeMixer()
{
    this->attach(nullptr);
    this->release();
}

void VolumeMixer::attach(vtkRenderer *renderer)
{
    if (this->attachedRenderer)
        this->attachedRenderer->RemoveObserver(this->observer);
    this->attachedRenderer = renderer;
    if (renderer)
        this->observer =
            renderer->AddObserver(vtkCommand::StartEvent, this, &VolumeMixer::invalidate);
}

void VolumeMixer::release()
{
    for (trc_buffer *buffer : {&this->mixture, &this->spans, &this->farDepths})
        trc_buffer_free(buffer);
    this->invalidate();
}

trc_status VolumeMixer::prepare(trc_shearwarp_view *view, const trc_image &picture,
                                trc_error *error)
{
    const char *purpose = "the picture";
    size_t count = this->pixels = size_t{1} * picture.width * picture.height;
    this->invalidate();
    TRC_TRY(trc_buffer_reserve(&this->mixture, count, sizeof(trc_mixture), purpose, error));
    TRC_TRY(trc_buffer_reserve(&this->spans, count, 2 * sizeof(float), purpose, error));
    view->spans = static_cast<float *>(this->spans.data);
    if (view->depth)
        return TRC_OK;
    TRC_TRY(trc_buffer_reserve(&this->farDepths, count, sizeof(float), purpose, error));
    view->depth = static_cast<float *>(this->farDepths.data);
    std::fill_n(static_cast<float *>(this->farDepths.data), count, 1.0F);
    return TRC_OK;
}

void VolumeMixer::mix(const trc_image &picture, const std::vector<const VolumeMixer *> &others)
{
    const VolumeMixer *last = nullptr;
    for (const VolumeMixer *other : others)
        if (other->pixels == this->pixels &&
            other->drawn.GetMTime() > (last ? last->drawn.GetMTime() : 0))
            last = other;
    trc_mix_by_depth(&picture, static_cast<float *>(this->spans.data),
                     last ? static_cast<trc_mixture *>(last->mixture.data) : nullptr,
                     static_cast<trc_mixture *>(this->mixture.data));
    this->drawn.Modified();
}
} // namespace trocar
