// Keeps the messages of one of VTK's readers or writers from the user, who gets one clear one.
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
        // Or the pipeline would repeat that it failed.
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
