#include "Common/Lights.h"

#include <vtkLight.h>
#include <vtkLightCollection.h>
#include <vtkRenderer.h>

namespace trocar
{
std::vector<trc_light> viewLights(vtkRenderer *renderer)
{
    std::vector<trc_light> lights;
    vtkCollectionSimpleIterator position = nullptr;
    renderer->GetLights()->InitTraversal(position);
    while (vtkLight *source = renderer->GetLights()->GetNextLight(position)) {
        if (!source->GetSwitch())
            continue;
        trc_light &light = lights.emplace_back();
        source->GetTransformedPosition(light.position);
        source->GetTransformedFocalPoint(light.focal_point);
        source->GetDiffuseColor(light.color);
        source->GetAttenuationValues(light.attenuation);
        light.intensity = source->GetIntensity();
        light.positional = source->GetPositional();
        light.cone_angle = source->GetConeAngle();
        light.exponent = source->GetExponent();
    }
    return lights;
}
} // namespace trocar
