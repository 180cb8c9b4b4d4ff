// Turns a view's lights, and a filter's Lights input, into the core's.
#ifndef TROCAR_COMMON_LIGHTS_LIGHTS_H
#define TROCAR_COMMON_LIGHTS_LIGHTS_H

#include "base/ranks.h"
#include "lighting/lighting.h"

#include <vtkType.h>

#include <vector>

class vtkAlgorithm;
class vtkInformation;
class vtkRenderer;

namespace trocar
{
// Those that are switched on, in world coordinates.
std::vector<trc_light> viewLights(vtkRenderer *renderer);

void describeLightsPort(vtkInformation *port);

// The lights of every lamp, point set and table at a port, read again only when those change.
class InputLights
{
public:
    // Collective.
    trc_status update(vtkAlgorithm *filter, int port, trc_ranks *ranks, trc_error *error);
    [[nodiscard]] const std::vector<trc_light> &all() const { return this->lights; }

private:
    std::vector<trc_light> lights;
    std::vector<vtkMTimeType> times;
};
} // namespace trocar
#endif
