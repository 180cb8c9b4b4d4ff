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
// Returns a progress callback that drives the filter's progress bar and obeys its abort flag.
trc_progress progressOf(vtkAlgorithm *filter);

class CoreRunner
{
public:
    // Calls `work` and returns whether it succeeded. On success it adds the field array Seconds to
    // the first output. On failure it empties the outputs, and reports the error unless the user
    // aborted. With `ranks` it is collective: all ranks fail together, and the root reports.
    bool run(vtkAlgorithm *filter, vtkInformationVector *outputs, trc_ranks *ranks,
             const std::function<trc_status(trc_error *)> &work);

private:
    // The last message, and the filter's modification time then. ParaView runs a filter again when
    // it finds the output empty, and the user should see the message only once.
    std::pair<std::string, vtkMTimeType> lastError;
};
} // namespace trocar
#endif
