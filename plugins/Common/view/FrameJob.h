// A prop's work in each frame of a view. Ranks can only talk before and after a frame, because IceT
// decides which of them draw.
#ifndef TROCAR_COMMON_VIEW_FRAME_JOB_H
#define TROCAR_COMMON_VIEW_FRAME_JOB_H

#include "base/ranks.h"

#include <vtkRenderer.h>
#include <vtkWeakPointer.h>

#include <functional>
#include <string>

namespace trocar
{
class FrameJob
{
public:
    using Preparation = std::function<trc_status(vtkRenderer *, trc_ranks *, trc_error *)>;

    // `prepare` is collective, and runs before each frame in which `prop` is visible.
    FrameJob(vtkProp *prop, Preparation prepare) : prop(prop), prepare(std::move(prepare)) {}
    FrameJob(const FrameJob &) = delete;
    FrameJob &operator=(const FrameJob &) = delete;
    ~FrameJob() { this->attach(nullptr); }

    void attach(vtkRenderer *renderer);

    // Whether it drew. An error is reported once, rather than in every frame, and by the root.
    bool draw(vtkRenderer *renderer, const std::function<trc_status(trc_error *)> &work);
    // Goes on with a frame for which draw() has succeeded.
    bool drawMore(const std::function<trc_status(trc_error *)> &work);

    // Whether ranks are in a frame that they have prepared.
    [[nodiscard]] bool isDistributed() const { return this->distributed; }

private:
    void start();
    void end();
    void report();

    vtkProp *prop;
    Preparation prepare;
    vtkWeakPointer<vtkRenderer> attachedRenderer;
    unsigned long observers[2] = {};
    bool distributed = false;
    trc_status status = TRC_OK;
    trc_error error = {};
    std::string lastError;
};
} // namespace trocar
#endif
