#include "OrientedFilters.h"

#include <vtkCellData.h>
#include <vtkCutter.h>
#include <vtkImageData.h>
#include <vtkImageDataToPointSet.h>
#include <vtkImageGradientMagnitude.h>
#include <vtkImageMedian3D.h>
#include <vtkImageShrink3D.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkIsoVolume.h>
#include <vtkMatrix3x3.h>
#include <vtkMatrix4x4.h>
#include <vtkPVContourFilter.h>
#include <vtkPVExtractVOI.h>
#include <vtkPVMetaClipDataSet.h>
#include <vtkPVMetaSliceDataSet.h>
#include <vtkPlane.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkStructuredGrid.h>
#include <vtkTransform.h>
#include <vtkVersionMacros.h>

#include <algorithm>

namespace trocar
{
namespace
{
using Pipeline = vtkStreamingDemandDrivenPipeline;

// Returns the input if `request` is for data and the input is an image that is rotated or mirrored.
// Otherwise it returns null.
vtkImageData *orientedInput(vtkInformation *request, vtkInformationVector **inputs)
{
    vtkImageData *image =
        request->Has(Pipeline::REQUEST_DATA()) ? vtkImageData::GetData(inputs[0]) : nullptr;
    return image && !image->GetDirectionMatrix()->IsIdentity() ? image : nullptr;
}

// Returns a copy of the input's information, with `data` as its data object.
vtkSmartPointer<vtkInformationVector> withData(vtkInformationVector *input, vtkDataObject *data)
{
    auto copy = vtkSmartPointer<vtkInformationVector>::New();
    copy->Copy(input, 1);
    copy->GetInformationObject(0)->Set(vtkDataObject::DATA_OBJECT(), data);
    return copy;
}

// Returns the transform that applies an image's direction matrix about its origin.
vtkSmartPointer<vtkTransform> directionTransform(const double direction[9], const double origin[3])
{
    double elements[16] = {};
    for (int i = 0; i < 9; i++)
        elements[i / 3 * 4 + i % 3] = direction[i];
    elements[15] = 1;
    auto transform = vtkSmartPointer<vtkTransform>::New();
    transform->Translate(origin);
    transform->Concatenate(elements);
    transform->Translate(-origin[0], -origin[1], -origin[2]);
    return transform;
}

// Applies the direction matrix of `image` to the output's points, and to the normals and gradients
// that the filter computed. Arrays that were copied from `image` are in world directions already.
void orientOutput(vtkImageData *image, vtkPointSet *output)
{
    if (!output || !output->GetPoints())
        return;
    vtkSmartPointer<vtkTransform> transform =
        directionTransform(image->GetDirectionMatrix()->GetData(), image->GetOrigin());
    vtkNew<vtkPoints> points;
    points->SetDataType(output->GetPoints()->GetDataType());
    transform->TransformPoints(output->GetPoints(), points);
    output->SetPoints(points);
    for (const char *name : {"Normals", "Gradients"}) {
        vtkDataArray *computed = output->GetPointData()->GetArray(name);
        if (!computed || image->GetPointData()->HasArray(name))
            continue;
        auto transformed = vtk::TakeSmartPointer(computed->NewInstance());
        transformed->SetName(name);
        transformed->SetNumberOfComponents(3);
        transform->TransformVectors(computed, transformed);
        output->GetPointData()->AddArray(transformed);
    }
    auto *surface = vtkPolyData::SafeDownCast(output);
    if (surface && image->GetDirectionMatrix()->Determinant() < 0)
        for (vtkIdType cell = 0; cell < surface->GetNumberOfPolys(); cell++)
            surface->GetPolys()->ReverseCellAtId(cell);
}

// Wraps a filter that depends only on the values, such as Contour. It runs the filter on an
// axis-aligned copy of the image, and then orients the result.
template <typename Filter> struct OrientedAfterwards : Filter {
    vtkTypeBool ProcessRequest(vtkInformation *request, vtkInformationVector **inputs,
                               vtkInformationVector *outputs) override
    {
        vtkImageData *image = orientedInput(request, inputs);
        if (!image)
            return this->Filter::ProcessRequest(request, inputs, outputs);
        auto axisAligned = vtk::TakeSmartPointer(image->NewInstance());
        axisAligned->ShallowCopy(image);
        vtkNew<vtkMatrix3x3> identity;
        axisAligned->SetDirectionMatrix(identity);
        vtkSmartPointer<vtkInformationVector> input = withData(inputs[0], axisAligned);
        vtkInformationVector *ports[] = {input};
        vtkTypeBool done = this->Filter::ProcessRequest(request, ports, outputs);
        orientOutput(image, vtkPointSet::GetData(outputs));
        return done;
    }
};

// Wraps a filter that cuts with a shape in world coordinates, such as Clip. It gives the filter a
// structured grid, whose points are explicit, in place of the image.
template <typename Filter> struct OnExplicitPoints : Filter {
    vtkTypeBool ProcessRequest(vtkInformation *request, vtkInformationVector **inputs,
                               vtkInformationVector *outputs) override
    {
        vtkImageData *image = orientedInput(request, inputs);
        if (!image || this->honoursDirection())
            return this->Filter::ProcessRequest(request, inputs, outputs);
        auto copy = vtk::TakeSmartPointer(image->NewInstance());
        copy->ShallowCopy(image);
        vtkNew<vtkImageDataToPointSet> converter;
        converter->SetInputData(copy);
        converter->Update();
        vtkSmartPointer<vtkInformationVector> input = withData(inputs[0], converter->GetOutput());
        vtkInformationVector *ports[] = {input};
        return this->Filter::ProcessRequest(request, ports, outputs);
    }

    virtual bool honoursDirection() = 0;
};

struct OrientedClip : OnExplicitPoints<vtkPVMetaClipDataSet> {
    bool honoursDirection() override { return VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 5, 0); }
};

struct OrientedSlice : OnExplicitPoints<vtkPVMetaSliceDataSet> {
    bool honoursDirection() override
    {
        auto *cutter = vtkCutter::SafeDownCast(this->GetActiveFilter());
        return !cutter ||
               (vtkPlane::SafeDownCast(cutter->GetCutFunction()) && cutter->GetGenerateTriangles());
    }
};

// With a sample rate, Extract Subset moves the origin along the world's axes instead of the grid's.
// This corrects the origin.
struct OrientedSubset : vtkPVExtractVOI {
    vtkTypeBool ProcessRequest(vtkInformation *request, vtkInformationVector **inputs,
                               vtkInformationVector *outputs) override
    {
        vtkTypeBool done = this->vtkPVExtractVOI::ProcessRequest(request, inputs, outputs);
        vtkInformation *input = inputs[0]->GetInformationObject(0),
                       *output = outputs->GetInformationObject(0);
        vtkImageData *result = vtkImageData::GetData(output);
        vtkNew<vtkImageData> announced;
        vtkImageData *image = orientedInput(request, inputs);
        if (result && request->Has(Pipeline::REQUEST_INFORMATION()) &&
            input->Has(vtkDataObject::DIRECTION()))
            (image = announced)->CopyInformationFromPipeline(input);
        if (!image || !result || !output->Has(Pipeline::WHOLE_EXTENT()))
            return done;
        double index[3], origin[3];
        for (int axis = 0; axis < 3; axis++)
            index[axis] =
                std::max(this->VOI[2 * axis], input->Get(Pipeline::WHOLE_EXTENT(), 2 * axis)) -
                this->SampleRate[axis] * output->Get(Pipeline::WHOLE_EXTENT(), 2 * axis);
        image->TransformContinuousIndexToPhysicalPoint(index, origin);
        output->Set(vtkDataObject::ORIGIN(), origin, 3);
        if (request->Has(Pipeline::REQUEST_DATA()))
            result->SetOrigin(origin);
        return done;
    }
};

// Wraps a filter whose output should have the origin and the direction of its input.
template <typename Filter> struct KeepsDirection : Filter {
    vtkTypeBool ProcessRequest(vtkInformation *request, vtkInformationVector **inputs,
                               vtkInformationVector *outputs) override
    {
        vtkTypeBool done = this->Filter::ProcessRequest(request, inputs, outputs);
        if (vtkImageData *image = orientedInput(request, inputs)) {
            vtkImageData::GetData(outputs)->SetOrigin(image->GetOrigin());
            vtkImageData::GetData(outputs)->SetDirectionMatrix(
                image->GetDirectionMatrix()->GetData());
        }
        return done;
    }
};
} // namespace

vtkObjectBase *newOrientedContour(void *context)
{
    return newInstance<OrientedAfterwards<vtkPVContourFilter>>(context);
}

vtkObjectBase *newOrientedIsoVolume(void *context)
{
    return newInstance<OrientedAfterwards<vtkIsoVolume>>(context);
}

vtkObjectBase *newOrientedClip(void *context)
{
    return newInstance<OrientedClip>(context);
}

vtkObjectBase *newOrientedSlice(void *context)
{
    return newInstance<OrientedSlice>(context);
}

vtkObjectBase *newOrientedSubset(void *context)
{
    return newInstance<OrientedSubset>(context);
}

vtkObjectBase *newOrientedMedian(void *context)
{
    return newInstance<KeepsDirection<vtkImageMedian3D>>(context);
}

vtkObjectBase *newOrientedGradientMagnitude(void *context)
{
    return newInstance<KeepsDirection<vtkImageGradientMagnitude>>(context);
}

vtkObjectBase *newOrientedShrink(void *context)
{
    return newInstance<KeepsDirection<vtkImageShrink3D>>(context);
}
} // namespace trocar
