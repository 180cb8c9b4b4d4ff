#include "vtkMetaballs.h"

#include "Common/pipeline/Arrays.h"
#include "Common/pipeline/CoreRunner.h"
#include "Common/view/Picture.h"
#include "contour/metaballs.h"

#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkStreamingDemandDrivenPipeline.h>

using Pipeline = vtkStreamingDemandDrivenPipeline;

struct vtkMetaballs::Internals {
    trocar::CoreRunner runner;
};

vtkStandardNewMacro(vtkMetaballs);

vtkMetaballs::vtkMetaballs() : Internal(new Internals)
{
    this->SetNumberOfInputPorts(0);
}

vtkMetaballs::~vtkMetaballs() = default;

int vtkMetaballs::RequestInformation(vtkInformation * /*request*/,
                                     vtkInformationVector ** /*inputs*/,
                                     vtkInformationVector *outputs)
{
    vtkInformation *output = outputs->GetInformationObject(0);
    const double range[2] = {0, 1};
    trocar::describePicture(output, this->Dimensions);
    vtkDataObject::SetPointDataActiveScalarInfo(output, VTK_FLOAT, 1);
    output->Set(Pipeline::TIME_RANGE(), range, 2);
    return 1;
}

int vtkMetaballs::RequestData(vtkInformation * /*request*/, vtkInformationVector ** /*inputs*/,
                              vtkInformationVector *outputs)
{
    vtkInformation *info = outputs->GetInformationObject(0);
    vtkImageData *output = vtkImageData::GetData(info);
    const int *size = this->Dimensions;
    trc_metaballs balls = {{size[0], size[1]},
                           this->NumberOfBalls,
                           this->Seed,
                           this->Radius,
                           info->Get(Pipeline::UPDATE_TIME_STEP())};
    this->Internal->runner.run(this, outputs, nullptr, [&](trc_error *error) {
        TRC_TRY(trc_metaballs_check(&balls, error));
        float *values = nullptr;
        auto field = trocar::newRows("Field", VTK_FLOAT, size_t{1} * size[0] * size[1], &values);
        if (!field)
            return trc_fail(error, TRC_NO_MEMORY, "Not enough memory. Choose smaller dimensions.");
        output->SetExtent(0, size[0] - 1, 0, size[1] - 1, 0, 0);
        output->GetPointData()->SetScalars(field);
        output->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), balls.time);
        return trc_metaballs_fill(&balls, values, trocar::progressOf(this), error);
    });
    return 1;
}
