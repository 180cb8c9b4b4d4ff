// Converts a view's lights, or those at a filter's Lights input, to the cores' trc_light.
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
// Returns the view's lights that are switched on, in world coordinates.
std::vector<trc_light> viewLights(vtkRenderer *renderer);

// Declares an optional input port that takes any number of lamps, point sets and tables.
void describeLightsPort(vtkInformation *port);

// Caches the lights from all connections to a port, and reads them again only when one changes.
class InputLights
{
public:
    // Collective. Afterwards every rank has the lights of all ranks.
    trc_status update(vtkAlgorithm *filter, int port, trc_ranks *ranks, trc_error *error);
    [[nodiscard]] const std::vector<trc_light> &all() const { return this->lights; }

private:
    std::vector<trc_light> lights;
    std::vector<vtkMTimeType> times;
};
} // namespace trocar
#endif
