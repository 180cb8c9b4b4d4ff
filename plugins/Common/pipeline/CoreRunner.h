// Runs a core for a filter, and turns the core's progress and status into ParaView's.
#ifndef TROCAR_COMMON_PIPELINE_CORE_RUNNER_H
#define TROCAR_COMMON_PIPELINE_CORE_RUNNER_H

#include "base/parallel.h"
#include "base/ranks.h"

#include <vtkType.h>

#include <functional>
#include <string>
#include <utility>

class vtkAlgorithm;
class vtkInformationVector;

namespace trocar
{
// Drives the filter's progress bar, and obeys its abort flag.
trc_progress progressOf(vtkAlgorithm *filter);

class CoreRunner
{
public:
    // Adds Seconds to the first output if `work` succeeds. Otherwise it empties the outputs, and
    // reports the error unless the user aborted. Among `ranks` it fails on all or none, and the
    // root reports.
    bool run(vtkAlgorithm *filter, vtkInformationVector *outputs, trc_ranks *ranks,
             const std::function<trc_status(trc_error *)> &work);

private:
    // Whoever finds an output empty runs the filter again, which must not repeat the message.
    std::pair<std::string, vtkMTimeType> lastError;
};
} // namespace trocar
#endif
