// Renders a volume to a picture, without OpenGL. ShearWarpImage.xml describes the properties.
#ifndef vtkShearWarpImage_h
#define vtkShearWarpImage_h

#include "../../Common/view/CameraProperties.h"
#include "TrocarShearWarpAdaptersModule.h"

#include <vtkImageAlgorithm.h>

#include <memory>
#include <string>

class TROCARSHEARWARPADAPTERS_EXPORT vtkShearWarpImage : public vtkImageAlgorithm,
                                                         private trocar::CameraProperties
{
public:
    static vtkShearWarpImage *New();
    vtkTypeMacro(vtkShearWarpImage, vtkImageAlgorithm);

    vtkSetMacro(Component, int);
    vtkSetMacro(Preset, int);
    vtkSetMacro(BlendMode, int);
    vtkSetMacro(OpacityUnitDistance, double);
    vtkSetMacro(InterpolationType, int);
    vtkSetMacro(UseCropping, bool);
    vtkSetVector6Macro(CroppingBounds, double);
    vtkSetMacro(Shade, bool);
    vtkSetMacro(ColorByTissue, bool);
    vtkSetStdStringFromCharMacro(OverlayArray);
    vtkSetMacro(Shadows, bool);
    vtkSetMacro(AmbientOcclusion, double);
    vtkSetMacro(OcclusionDistance, double);
    vtkSetMacro(Ambient, double);
    vtkSetMacro(Diffuse, double);
    vtkSetMacro(Specular, double);
    vtkSetMacro(SpecularPower, double);
    vtkSetVector2Macro(ImageSize, int);
    vtkSetVector4Macro(Background, double);
    vtkSetMacro(Quality, int);
    vtkSetMacro(Backend, int);
    vtkSetMacro(Compression, bool);
    TROCAR_CAMERA_SETTERS();

    void RemoveAllLights() { this->RemoveAllInputConnections(1); }

    // These set the tables, such as OpacityPoints.
    void AddToTable(const char *table, double number);
    void ClearTable(const char *table);

protected:
    vtkShearWarpImage();
    ~vtkShearWarpImage() override;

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

    int Component = -1, Preset = 0, BlendMode = 0, InterpolationType = 1, Quality = 0, Backend = 0;
    double OpacityUnitDistance = 1, AmbientOcclusion = 0, OcclusionDistance = 0;
    bool UseCropping = false, Shade = true, Shadows = false, ColorByTissue = false,
         Compression = true;
    double CroppingBounds[6] = {0, 1, 0, 1, 0, 1};
    double Ambient = 0.15, Diffuse = 0.85, Specular = 0.2, SpecularPower = 20;
    std::string OverlayArray = "Auto";
    int ImageSize[2] = {};
    double Background[4] = {};
};

#endif
