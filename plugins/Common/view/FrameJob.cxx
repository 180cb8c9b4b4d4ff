#include "Common/view/FrameJob.h"

#include "Common/mpi/Ranks.h"

#include <vtkCommand.h>

#include <utility>

namespace trocar
{
void FrameJob::attach(vtkRenderer *renderer)
{
    for (unsigned long observer : this->observers)
        if (this->attachedRenderer)
            this->attachedRenderer->RemoveObserver(observer);
    this->attachedRenderer = allRanks() ? renderer : nullptr;
    if (!this->attachedRenderer)
        return;
    // The low priority puts these after ParaView's observer, which copies the root's camera.
    this->observers[0] = renderer->AddObserver(vtkCommand::StartEvent, this, &FrameJob::start, -1);
    this->observers[1] = renderer->AddObserver(vtkCommand::EndEvent, this, &FrameJob::end, -1);
}

void FrameJob::start()
{
    if (!this->prop->GetVisibility())
        return;
    this->status = runCollective(
        allRanks(),
        [&](trc_error *cause) { return this->prepare(this->attachedRenderer, allRanks(), cause); },
        &this->error);
    this->distributed = this->status == TRC_OK;
    if (!this->distributed)
        this->report();
}

bool FrameJob::draw(vtkRenderer *renderer, const std::function<trc_status(trc_error *)> &work)
{
    if (this->attachedRenderer && !this->distributed)
        return false;
    if (!this->attachedRenderer)
        this->status = this->prepare(renderer, nullptr, &this->error);
    return this->drawMore(work);
}

bool FrameJob::drawMore(const std::function<trc_status(trc_error *)> &work)
{
    if (this->status == TRC_OK)
        this->status = work(&this->error);
    if (!this->attachedRenderer)
        this->report();
    return this->status == TRC_OK;
}

void FrameJob::end()
{
    if (!std::exchange(this->distributed, false))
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
