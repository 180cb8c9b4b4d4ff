#include "vtkLamp.h"

#include <vtkCellArray.h>
#include <vtkDoubleArray.h>
#include <vtkMath.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>

#include <string>

vtkStandardNewMacro(vtkLamp);

int vtkLamp::RequestData(vtkInformation * /*request*/, vtkInformationVector ** /*inputs*/,
                         vtkInformationVector *outputs)
{
    vtkPolyData *output = vtkPolyData::GetData(outputs);
    vtkNew<vtkPoints> points;
    vtkNew<vtkCellArray> vertices;
    points->SetDataTypeToDouble();
    vertices->InsertNextCell({points->InsertNextPoint(this->Position)});
    output->SetPoints(points);
    output->SetVerts(vertices);
    auto add = [&](const std::string &name, const double *values, int count) {
        vtkNew<vtkDoubleArray> array;
        array->SetName(name.c_str());
        array->SetNumberOfComponents(count);
        array->InsertNextTuple(values);
        output->GetPointData()->AddArray(array);
    };
    double direction[3], positional = this->Positional;
    vtkMath::Subtract(this->FocalPoint, this->Position, direction);
    add("Direction", direction, 3);
    add("Intensity", &this->Intensity, 1);
    add("Positional", &positional, 1);
    add("ConeAngle", &this->ConeAngle, 1);
    add("Exponent", &this->Exponent, 1);
    add("Radius", &this->Radius, 1);
    // Each component gets its own array, because Transform would rotate any array of three.
    const std::string channels[] = {"Red", "Green", "Blue"},
                      terms[] = {"Constant", "Linear", "Quadratic"};
    for (int i = 0; i < 3; i++) {
        add(channels[i], this->Color + i, 1);
        add("Ambient" + channels[i], this->Ambient + i, 1);
        add(terms[i] + "Attenuation", this->Attenuation + i, 1);
    }
    // With the direction as the active vectors, Transform turns the lamp as well as moving it.
    output->GetPointData()->SetActiveVectors("Direction");
    return 1;
}
