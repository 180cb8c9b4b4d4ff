// Outputs one light, as a point with the arrays that Common/lights/LightTable.h reads. Lamp.xml
// describes the properties.
#ifndef vtkLamp_h
#define vtkLamp_h

#include "TrocarLightingAdaptersModule.h"

#include <vtkPolyDataAlgorithm.h>

class TROCARLIGHTINGADAPTERS_EXPORT vtkLamp : public vtkPolyDataAlgorithm
{
public:
    static vtkLamp *New();
    vtkTypeMacro(vtkLamp, vtkPolyDataAlgorithm);

    vtkSetVector3Macro(Position, double);
    vtkSetVector3Macro(FocalPoint, double);
    vtkSetVector3Macro(Color, double);
    vtkSetMacro(Intensity, double);
    vtkSetMacro(Positional, bool);
    vtkSetMacro(ConeAngle, double);
    vtkSetMacro(Exponent, double);
    vtkSetMacro(Radius, double);
    vtkSetVector3Macro(Attenuation, double);
    vtkSetVector3Macro(Ambient, double);

protected:
    vtkLamp() { this->SetNumberOfInputPorts(0); }

    int RequestData(vtkInformation *request, vtkInformationVector **inputs,
                    vtkInformationVector *outputs) override;

private:
    double Position[3] = {0, 0, 1}, FocalPoint[3] = {}, Color[3] = {1, 1, 1};
    double Intensity = 1, ConeAngle = 30, Exponent = 1, Radius = 0;
    double Attenuation[3] = {1, 0, 0}, Ambient[3] = {};
    bool Positional = true;
};

#endif
