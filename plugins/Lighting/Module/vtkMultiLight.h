// Lights a surface, and stores the result in point arrays. MultiLight.xml describes the properties.
#ifndef vtkMultiLight_h
#define vtkMultiLight_h

#include "TrocarLightingAdaptersModule.h"

#include <vtkPassInputTypeAlgorithm.h>

#include <memory>
#include <string>

class TROCARLIGHTINGADAPTERS_EXPORT vtkMultiLight : public vtkPassInputTypeAlgorithm
{
public:
    static vtkMultiLight *New();
    vtkTypeMacro(vtkMultiLight, vtkPassInputTypeAlgorithm);

    void RemoveAllLights() { this->RemoveAllInputConnections(1); }

    vtkSetMacro(Rig, int);
    vtkSetVector3Macro(EyePosition, double);
    vtkSetMacro(Model, int);
    vtkSetVector3Macro(GlobalAmbient, double);
    vtkSetVector3Macro(EmissionColor, double);
    vtkSetVector3Macro(AmbientColor, double);
    vtkSetVector3Macro(DiffuseColor, double);
    vtkSetVector3Macro(SpecularColor, double);
    vtkSetStdStringFromCharMacro(DiffuseArray);
    vtkSetMacro(Shininess, double);
    vtkSetMacro(TwoSided, bool);
    vtkSetMacro(Shadows, bool);

protected:
    vtkMultiLight();
    ~vtkMultiLight() override;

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

    int Rig = 0, Model = 0;
    double EyePosition[3] = {0, 0, 1e9}, GlobalAmbient[3] = {0.2, 0.2, 0.2};
    double EmissionColor[3] = {}, AmbientColor[3] = {0.5, 0.5, 0.5};
    double DiffuseColor[3] = {0.8, 0.8, 0.8}, SpecularColor[3] = {0.2, 0.2, 0.2};
    std::string DiffuseArray;
    double Shininess = 20;
    bool TwoSided = false, Shadows = false;
};

#endif
