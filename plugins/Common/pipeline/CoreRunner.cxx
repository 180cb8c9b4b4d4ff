#include "Common/pipeline/CoreRunner.h"

#include "Common/mpi/Ranks.h"
#include "Common/pipeline/Arrays.h"

#include <vtkAlgorithm.h>
#include <vtkDataObject.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <chrono>

namespace trocar
{
namespace
{
using Pipeline = vtkStreamingDemandDrivenPipeline;

bool reportProgress(void *context, double fraction)
{
    auto *filter = static_cast<vtkAlgorithm *>(context);
    if (fraction >= filter->GetProgress() + 0.05)
        filter->UpdateProgress(fraction);
    return !filter->GetAbortExecute();
}
} // namespace

trc_progress progressOf(vtkAlgorithm *filter)
{
    return {reportProgress, filter};
}

bool CoreRunner::run(vtkAlgorithm *filter, vtkInformationVector *outputs, trc_ranks *ranks,
                     const std::function<trc_status(trc_error *)> &work)
{
    auto start = std::chrono::steady_clock::now();
    trc_error error;
    trc_status status = runCollective(ranks, work, &error);
    for (int port = 0; port < outputs->GetNumberOfInformationObjects(); port++) {
        vtkInformation *output = outputs->GetInformationObject(port);
        vtkDataObject *data = vtkDataObject::GetData(output);
        if (status != TRC_OK)
            data->Initialize();
        // Without this, a rank that has only part of an image would run the filter again by itself.
        if (ranks && output->Has(Pipeline::WHOLE_EXTENT()))
            data->GetInformation()->Set(vtkDataObject::ALL_PIECES_EXTENT(),
                                        output->Get(Pipeline::WHOLE_EXTENT()), 6);
    }
    auto last = std::exchange(this->lastError, {});
    if (status == TRC_OK) {
        addField(vtkDataObject::GetData(outputs), "Seconds",
                 std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
        return true;
    }
    this->lastError = {error.message, filter->GetMTime()};
    if (status != TRC_ABORTED && this->lastError != last && isRoot(ranks))
        vtkErrorWithObjectMacro(filter, << error.message);
    return false;
}
} // namespace trocar
