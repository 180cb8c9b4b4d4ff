#include "Common/Algorithms.h"

#include "Common/Arrays.h"
#include "Common/Ranks.h"

#include <vtkAlgorithm.h>
#include <vtkDoubleArray.h>
#include <vtkFieldData.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkStringArray.h>

#include <algorithm>
#include <chrono>
#include <set>
#include <vector>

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

template <typename Array, typename Value>
void addSingle(vtkDataObject *output, const char *name, Value value)
{
    vtkNew<Array> array;
    array->SetName(name);
    array->InsertNextValue(value);
    output->GetFieldData()->AddArray(array);
}

vtkAlgorithm *firstConsumer(vtkAlgorithm *filter)
{
    vtkAlgorithm *before = filter->GetInputAlgorithm();
    return before->IsA("vtkPVPostFilter") ? before : filter;
}
} // namespace

trc_progress progressOf(vtkAlgorithm *filter)
{
    return {reportProgress, filter};
}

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
        else // or the picture's extent would reach a volume further up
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

bool CoreRunner::run(vtkAlgorithm *filter, vtkInformationVector *outputs, trc_ranks *ranks,
                     const std::function<trc_status(trc_error *)> &work)
{
    auto start = std::chrono::steady_clock::now();
    trc_error error;
    trc_status status = runTogether(ranks, work, &error);
    for (int port = 0; port < outputs->GetNumberOfInformationObjects(); port++) {
        vtkInformation *output = outputs->GetInformationObject(port);
        vtkDataObject *data = vtkDataObject::GetData(output);
        if (status != TRC_OK)
            data->Initialize();
        // Or a rank that lacks some of an image would run the filter again, alone.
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

trc_camera makeCamera(const CameraProperties &properties)
{
    const CameraProperties &p = properties;
    trc_camera camera = {
        {}, {}, {}, p.CameraViewAngle, p.CameraParallelProjection, p.CameraParallelScale};
    std::copy_n(p.CameraPosition, 3, camera.position);
    std::copy_n(p.CameraFocalPoint, 3, camera.focal_point);
    std::copy_n(p.CameraViewUp, 3, camera.view_up);
    return camera;
}

void describePicture(vtkInformation *output, const int size[2])
{
    bool valid = trc_image_check_size(size[0], size[1], nullptr) == TRC_OK;
    const int extent[6] = {0, valid ? size[0] - 1 : 0, 0, valid ? size[1] - 1 : 0, 0, 0};
    const double direction[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    output->Set(Pipeline::WHOLE_EXTENT(), extent, 6);
    output->Set(vtkDataObject::ORIGIN(), 0.0, 0.0, 0.0);
    output->Set(vtkDataObject::SPACING(), 1.0, 1.0, 1.0);
    output->Set(vtkDataObject::DIRECTION(), direction, 9);
    vtkDataObject::SetPointDataActiveScalarInfo(output, VTK_UNSIGNED_CHAR, 4);
}

trc_status allocatePicture(vtkImageData *output, const int size[2], trc_image *image,
                           trc_error *error)
{
    TRC_TRY(trc_image_check_size(size[0], size[1], error));
    auto pixels = newArray("RGBA", VTK_UNSIGNED_CHAR, 4, vtkIdType{size[0]} * size[1]);
    if (!pixels)
        return trc_fail(error, TRC_NO_MEMORY,
                        "Not enough memory for the picture. Choose a smaller size.");
    *image = {static_cast<uint8_t *>(pixels->GetVoidPointer(0)), size[0], size[1], true};
    output->SetExtent(0, size[0] - 1, 0, size[1] - 1, 0, 0);
    output->GetPointData()->SetScalars(pixels);
    return TRC_OK;
}

void addField(vtkDataObject *output, const char *name, double value)
{
    addSingle<vtkDoubleArray>(output, name, value);
}

void addField(vtkDataObject *output, const char *name, const char *value)
{
    addSingle<vtkStringArray>(output, name, value);
}
} // namespace trocar
