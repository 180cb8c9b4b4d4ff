// Coordinates a prop's work in each frame of a render view. Ranks can communicate only before and
// after a frame, because IceT decides which of them draw during it. So a frame has three steps: all
// ranks prepare, some draw, and all agree on whether it succeeded.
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

    // Observes the frames of `renderer`, or stops if that is null. A single process needs no
    // observers, and prepares in draw().
    void attach(vtkRenderer *renderer);

    // Calls `work` if the frame was prepared, and returns whether it succeeded. The root reports an
    // error once, rather than in every frame.
    bool draw(vtkRenderer *renderer, const std::function<trc_status(trc_error *)> &work);
    // Does more work in a frame for which draw() has succeeded.
    bool drawMore(const std::function<trc_status(trc_error *)> &work);

    // Returns whether several ranks have prepared a frame and not yet finished it.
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
