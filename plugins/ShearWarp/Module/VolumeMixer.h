// Interleaves a volume's picture, by depth, with those of the view's other Shear-Warp volumes.
#ifndef TROCAR_SHEARWARP_VOLUME_MIXER_H
#define TROCAR_SHEARWARP_VOLUME_MIXER_H

#include "base/buffer.h"
#include "shearwarp/shearwarp.h"

#include <vtkRenderer.h>
#include <vtkTimeStamp.h>
#include <vtkWeakPointer.h>

#include <vector>

namespace trocar
{
class VolumeMixer
{
public:
    VolumeMixer() = default;
    VolumeMixer(const VolumeMixer &) = delete;
    VolumeMixer &operator=(const VolumeMixer &) = delete;
    ~VolumeMixer();

    // Makes the mixer discard its picture whenever `renderer`, which may be null, starts a frame.
    void attach(vtkRenderer *renderer);
    void release();

    // Sets up `view` so that rendering also writes the depths that mix() needs.
    trc_status prepare(trc_shearwarp_view *view, const trc_image &picture, trc_error *error);

    // Changes `picture` so that blending it over what `others` have drawn in this frame gives the
    // mixture of them all.
    void mix(const trc_image &picture, const std::vector<const VolumeMixer *> &others);

private:
    void invalidate() { this->drawn = {}; }

    vtkWeakPointer<vtkRenderer> attachedRenderer;
    unsigned long observer = 0;
    trc_buffer mixture{}, spans{}, farDepths{};
    size_t pixels = 0;
    vtkTimeStamp drawn;
};
} // namespace trocar
#endif
