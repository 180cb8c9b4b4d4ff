// Examines a scan on the server, and gives the toolbar its modality, geometry and preset transfer
// functions. ScanSurvey.xml describes the properties.
#ifndef vtkScanSurvey_h
#define vtkScanSurvey_h

#include "TrocarShearWarpAdaptersModule.h"

#include <vtkDoubleArray.h>
#include <vtkPolyDataAlgorithm.h>

class TROCARSHEARWARPADAPTERS_EXPORT vtkScanSurvey : public vtkPolyDataAlgorithm
{
public:
    static vtkScanSurvey *New();
    vtkTypeMacro(vtkScanSurvey, vtkPolyDataAlgorithm);

    vtkSetMacro(Preset, int);
    vtkDoubleArray *GetOpacityPoints() { return this->OpacityPoints; }
    vtkDoubleArray *GetColorPoints() { return this->ColorPoints; }
    vtkGetVector2Macro(Window, double);
    vtkGetMacro(Nearest, int);
    const char *GetModality() { return this->Modality; }
    vtkGetMacro(Masked, int);
    vtkGetMacro(Inverted, int);
    vtkGetVectorMacro(IndexToWorld, double, 16);

protected:
    vtkScanSurvey() = default;

    int FillInputPortInformation(int port, vtkInformation *info) override;
    int RequestUpdateExtent(vtkInformation *request, vtkInformationVector **inputs,
                            vtkInformationVector *outputs) override;
    int RequestData(vtkInformation *request, vtkInformationVector **inputs,
                    vtkInformationVector *outputs) override;

private:
    int Preset = 0, Nearest = 0, Masked = 0, Inverted = 0;
    const char *Modality = "Unknown";
    vtkNew<vtkDoubleArray> OpacityPoints, ColorPoints;
    double Window[2] = {}, IndexToWorld[16] = {};
};

#endif
