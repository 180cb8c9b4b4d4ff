// Puts a volume's picture at its depth among those of the view's other Shear-Warp volumes.
#ifndef TROCAR_SHEARWARP_VOLUME_MIXER_H
#define TROCAR_SHEARWARP_VOLUME_MIXER_H

#include "base/buffer.h"
#include "shearwarp/shearwarp.h"

#include <vtkTimeStamp.h>

#include <vector>

namespace trocar
{
class VolumeMixer
{
public:
    VolumeMixer() = default;
    VolumeMixer(const VolumeMixer &) = delete;
    VolumeMixer &operator=(const VolumeMixer &) = delete;
    ~VolumeMixer() { this->release(); }

    void startFrame() { this->drawn = {}; }
    void release();

    // Makes `view` give the depths that mix() needs.
    trc_status prepare(trc_shearwarp_view *view, const trc_image &picture, trc_error *error);

    // Mixes `picture` with what `others` have drawn in this frame.
    void mix(const trc_image &picture, const std::vector<const VolumeMixer *> &others);

private:
    trc_buffer mixture{}, spans{}, farDepths{};
    size_t pixels = 0;
    vtkTimeStamp drawn;
};
} // namespace trocar
#endif
