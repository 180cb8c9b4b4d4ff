// Ray-traces surfaces to a picture, without OpenGL. RayTrace.xml describes the properties.
#ifndef vtkRayTrace_h
#define vtkRayTrace_h

#include "../../Common/view/CameraProperties.h"
#include "TrocarRayTraceAdaptersModule.h"

#include <vtkImageAlgorithm.h>

#include <memory>
#include <string>

class TROCARRAYTRACEADAPTERS_EXPORT vtkRayTrace : public vtkImageAlgorithm,
                                                  private trocar::CameraProperties
{
public:
    static vtkRayTrace *New();
    vtkTypeMacro(vtkRayTrace, vtkImageAlgorithm);

    vtkSetMacro(MaxDepth, int);
    vtkSetMacro(Sampling, int);
    vtkSetMacro(Shadows, bool);
    vtkSetMacro(LampAngle, double);
    vtkSetMacro(AmbientOcclusion, double);
    vtkSetMacro(OcclusionDistance, double);
    vtkSetMacro(Fresnel, bool);
    vtkSetStdStringFromCharMacro(ColorArray);
    vtkSetVector3Macro(Color, double);
    vtkSetMacro(Opacity, double);
    vtkSetMacro(Ambient, double);
    vtkSetMacro(Diffuse, double);
    vtkSetMacro(Specular, double);
    vtkSetMacro(SpecularPower, double);
    vtkSetMacro(Reflection, double);
    vtkSetMacro(RefractiveIndex, double);
    vtkSetVector2Macro(ImageSize, int);
    vtkSetVector4Macro(Background, double);
    vtkSetMacro(Backend, int);
    TROCAR_CAMERA_SETTERS();

    void RemoveAllLights() { this->RemoveAllInputConnections(1); }

    // These set the table Materials.
    void AddToTable(const char *table, double number);
    void ClearTable(const char *table);

protected:
    vtkRayTrace();
    ~vtkRayTrace() override;

    int FillInputPortInformation(int port, vtkInformation *info) override;
    int RequestInformation(vtkInformation *request, vtkInformationVector **inputs,
                           vtkInformationVector *outputs) override;
    int RequestUpdateExtent(vtkInformation *request, vtkInformationVector **inputs,
                            vtkInformationVector *outputs) override;
    int RequestData(vtkInformation *request, vtkInformationVector **inputs,
                    vtkInformationVector *outputs) override;

private:
    struct Internals;
    std::unique_ptr<Internals> Internal;

    int MaxDepth = 5, Sampling = 0, Backend = 0;
    bool Shadows = true, Fresnel = false;
    double LampAngle = 0, AmbientOcclusion = 0, OcclusionDistance = 0;
    std::string ColorArray;
    double Color[3] = {1, 1, 1}, Opacity = 1;
    double Ambient = 0.15, Diffuse = 0.75, Specular = 0.2, SpecularPower = 40;
    double Reflection = 0, RefractiveIndex = 1;
    int ImageSize[2] = {};
    double Background[4] = {-1, -1, -1, -1};
};

#endif
