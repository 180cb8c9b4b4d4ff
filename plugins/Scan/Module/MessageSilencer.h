// Hides the errors and warnings of a VTK reader or writer while it lives, so that the caller can
// give one clear message instead. It also forwards progress and aborts.
#ifndef TROCAR_SCAN_MESSAGE_SILENCER_H
#define TROCAR_SCAN_MESSAGE_SILENCER_H

#include "base/parallel.h"

#include <vtkAlgorithm.h>
#include <vtkCommand.h>
#include <vtkExecutive.h>

namespace trocar
{
class MessageSilencer
{
public:
    MessageSilencer(vtkAlgorithm *algorithm, trc_progress progress)
        : algorithm(algorithm), progress(progress)
    {
        for (auto event :
             {vtkCommand::ErrorEvent, vtkCommand::WarningEvent, vtkCommand::ProgressEvent})
            algorithm->AddObserver(event, this, &MessageSilencer::onEvent);
        // The executive would otherwise report the failure a second time.
        algorithm->GetExecutive()->AddObserver(vtkCommand::ErrorEvent, this,
                                               &MessageSilencer::onEvent);
    }
    MessageSilencer(const MessageSilencer &) = delete;
    MessageSilencer &operator=(const MessageSilencer &) = delete;
    ~MessageSilencer()
    {
        this->algorithm->RemoveAllObservers();
        this->algorithm->GetExecutive()->RemoveAllObservers();
    }

    trc_status status = TRC_OK;

private:
    void onEvent(vtkObject * /*caller*/, unsigned long event, void * /*data*/)
    {
        if (event == vtkCommand::ErrorEvent && this->status == TRC_OK)
            this->status = TRC_INVALID;
        if (event == vtkCommand::ProgressEvent && this->progress.report &&
            !this->progress.report(this->progress.context, this->algorithm->GetProgress())) {
            this->status = TRC_ABORTED;
            this->algorithm->SetAbortExecute(true);
        }
    }

    vtkAlgorithm *algorithm;
    trc_progress progress;
};
} // namespace trocar
#endif
