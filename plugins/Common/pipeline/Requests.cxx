#include "Common/pipeline/Requests.h"

#include <vtkAlgorithm.h>
#include <vtkDataObject.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

namespace trocar
{
namespace
{
using Pipeline = vtkStreamingDemandDrivenPipeline;

// Returns the algorithm that the user's source feeds directly. ParaView may put a vtkPVPostFilter
// between that source and `filter`.
vtkAlgorithm *firstConsumer(vtkAlgorithm *filter)
{
    vtkAlgorithm *before = filter->GetInputAlgorithm();
    return before->IsA("vtkPVPostFilter") ? before : filter;
}
} // namespace

vtkAlgorithm *originalSource(vtkAlgorithm *filter)
{
    return firstConsumer(filter)->GetInputAlgorithm();
}

vtkAlgorithm *findUpstream(vtkAlgorithm *filter, const std::function<bool(vtkAlgorithm *)> &test)
{
    std::vector<vtkAlgorithm *> found = {filter};
    for (size_t next = 0; next < found.size(); next++)
        for (int port = 0; port < found[next]->GetNumberOfInputPorts(); port++)
            for (int i = 0; i < found[next]->GetNumberOfInputConnections(port); i++) {
                vtkAlgorithm *source = found[next]->GetInputAlgorithm(port, i);
                if (!source || std::count(found.begin(), found.end(), source))
                    continue;
                if (test(source))
                    return source;
                found.push_back(source);
            }
    return nullptr;
}

vtkDataObject *originalInput(vtkAlgorithm *filter)
{
    return firstConsumer(filter)->GetInputDataObject(0, 0);
}

void mergeTimes(vtkAlgorithm *filter, vtkInformationVector *outputs)
{
    std::set<double> steps, ends;
    for (int port = 0; port < filter->GetNumberOfInputPorts(); port++)
        for (int i = 0; i < filter->GetNumberOfInputConnections(port); i++) {
            vtkInformation *input = filter->GetInputInformation(port, i);
            for (auto [key, times] : {std::pair{Pipeline::TIME_STEPS(), &steps},
                                      std::pair{Pipeline::TIME_RANGE(), &ends}})
                if (input->Has(key))
                    times->insert(input->Get(key), input->Get(key) + input->Length(key));
        }
    ends.insert(steps.begin(), steps.end());
    for (int port = 0; !ends.empty() && port < outputs->GetNumberOfInformationObjects(); port++) {
        vtkInformation *output = outputs->GetInformationObject(port);
        const double range[2] = {*ends.begin(), *ends.rbegin()};
        output->Set(Pipeline::TIME_RANGE(), range, 2);
        if (!steps.empty())
            output->Set(Pipeline::TIME_STEPS(), std::vector(steps.begin(), steps.end()).data(),
                        static_cast<int>(steps.size()));
    }
}

vtkInformation *requestedOutput(vtkInformation *request, vtkInformationVector *outputs)
{
    return outputs->GetInformationObject(std::max(request->Get(Pipeline::FROM_OUTPUT_PORT()), 0));
}

void requestWhole(vtkInformationVector *port, const trc_ranks *ranks, bool forSurface)
{
    for (int i = 0; i < port->GetNumberOfInformationObjects(); i++) {
        vtkInformation *input = port->GetInformationObject(i);
        if (input->Has(Pipeline::WHOLE_EXTENT()))
            input->Set(Pipeline::UPDATE_EXTENT(), input->Get(Pipeline::WHOLE_EXTENT()), 6);
        // Otherwise a picture's extent would be passed upstream, and crop a volume there.
        else
            input->Remove(Pipeline::UPDATE_EXTENT());
        input->Set(Pipeline::UPDATE_PIECE_NUMBER(), ranks ? ranks->rank : 0);
        input->Set(Pipeline::UPDATE_NUMBER_OF_PIECES(), ranks ? ranks->count : 1);
        vtkDataObject *data = vtkDataObject::GetData(input);
        input->Set(Pipeline::UPDATE_NUMBER_OF_GHOST_LEVELS(),
                   ranks && forSurface && data && !data->IsA("vtkPolyData"));
    }
}

bool isFirstPiece(vtkInformation *request, vtkInformationVector *outputs)
{
    return requestedOutput(request, outputs)->Get(Pipeline::UPDATE_PIECE_NUMBER()) == 0;
}

} // namespace trocar
