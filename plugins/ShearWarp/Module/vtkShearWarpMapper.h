// Draws a volume into a view with the shear-warp core.
#ifndef vtkShearWarpMapper_h
#define vtkShearWarpMapper_h

#include "Common/Maps.h"
#include "Common/ViewImage.h"
#include "VolumeRenderer.h"

#include <vtkVolumeMapper.h>

#include <string>

class vtkVolumeProperty;

class vtkShearWarpMapper : public vtkVolumeMapper
{
public:
    static vtkShearWarpMapper *New();
    vtkTypeMacro(vtkShearWarpMapper, vtkVolumeMapper);

    void Render(vtkRenderer *renderer, vtkVolume *volume) override;
    void ReleaseGraphicsResources(vtkWindow *window) override;

    void ReleaseVolume() { this->Core = {}; }

    static constexpr const char *NotOneImage =
        "Shear-Warp draws a single image. Apply Resample To Image first.";

    int Quality = -1; // a trc_quality, or negative to follow the mouse
    trocar::Tables Tables;

protected:
    int FillInputPortInformation(int port, vtkInformation *info) override;

private:
    trc_status SelectVolume(vtkVolumeProperty *property, trc_error *error);
    trc_status Draw(vtkRenderer *renderer, vtkVolume *volume, trc_error *error);

    trocar::VolumeRenderer Core;
    trocar::ViewImage Picture;
    trocar::MapRows Opacity, Color;
    std::string LastError;
};

#endif
