#include "Common/FrameJob.h"

#include "Common/Ranks.h"

#include <vtkCommand.h>

#include <utility>

namespace trocar
{
void FrameJob::follow(vtkRenderer *renderer)
{
    for (unsigned long observer : this->observers)
        if (this->followed)
            this->followed->RemoveObserver(observer);
    this->followed = allRanks() ? renderer : nullptr;
    if (!this->followed)
        return;
    // After ParaView's own, which brings the camera from the root.
    this->observers[0] = renderer->AddObserver(vtkCommand::StartEvent, this, &FrameJob::start, -1);
    this->observers[1] = renderer->AddObserver(vtkCommand::EndEvent, this, &FrameJob::end, -1);
}

void FrameJob::start()
{
    if (!this->prop->GetVisibility())
        return;
    this->status = runTogether(
        allRanks(),
        [&](trc_error *cause) { return this->prepare(this->followed, allRanks(), cause); },
        &this->error);
    this->shared = this->status == TRC_OK;
    if (!this->shared)
        this->report();
}

bool FrameJob::draw(vtkRenderer *renderer, const std::function<trc_status(trc_error *)> &work)
{
    if (this->followed && !this->shared)
        return false;
    if (!this->followed)
        this->status = this->prepare(renderer, nullptr, &this->error);
    return this->drawMore(work);
}

bool FrameJob::drawMore(const std::function<trc_status(trc_error *)> &work)
{
    if (this->status == TRC_OK)
        this->status = work(&this->error);
    if (!this->followed)
        this->report();
    return this->status == TRC_OK;
}

void FrameJob::end()
{
    if (!std::exchange(this->shared, false))
        return;
    this->status = trc_ranks_finish(allRanks(), this->status, &this->error);
    this->report();
}

void FrameJob::report()
{
    std::string message = this->status == TRC_OK ? "" : this->error.message;
    if (std::exchange(this->lastError, message) != message && !message.empty() &&
        isRoot(allRanks()))
        vtkErrorWithObjectMacro(this->prop, << message);
}
} // namespace trocar
