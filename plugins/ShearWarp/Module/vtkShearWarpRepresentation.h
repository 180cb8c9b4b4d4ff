// ParaView's Volume representation, drawn by shear-warp.
#ifndef vtkShearWarpRepresentation_h
#define vtkShearWarpRepresentation_h

#include "TrocarShearWarpAdaptersModule.h"

#include <vtkImageVolumeRepresentation.h>

class vtkShearWarpMapper;

class TROCARSHEARWARPADAPTERS_EXPORT vtkShearWarpRepresentation
    : public vtkImageVolumeRepresentation
{
public:
    static vtkShearWarpRepresentation *New();
    vtkTypeMacro(vtkShearWarpRepresentation, vtkImageVolumeRepresentation);

    int ProcessViewRequest(vtkInformationRequestKey *request, vtkInformation *in,
                           vtkInformation *out) override;
    void SetVisibility(bool visible) override;
    void SetQuality(int quality);
    void SetBackend(int backend);
    void SetColorByTissue(bool wanted);
    void SetOverlayArray(const char *name);
    void SetShadows(bool shadows);
    void SetAmbientOcclusion(double amount);
    void SetOcclusionDistance(double distance);
    void AddToTable(const char *table, double number);
    void ClearTable(const char *table);

protected:
    vtkShearWarpRepresentation();

    bool AddToView(vtkView *view) override;
    bool RemoveFromView(vtkView *view) override;
    int RequestData(vtkInformation *request, vtkInformationVector **inputs,
                    vtkInformationVector *outputs) override;

private:
    vtkShearWarpMapper *Mapper; // owned by the superclass
};

#endif
