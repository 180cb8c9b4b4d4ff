// Turns a view's lights into the core's.
#ifndef TROCAR_COMMON_LIGHTS_H
#define TROCAR_COMMON_LIGHTS_H

#include "lighting/lighting.h"

#include <vector>

class vtkRenderer;

namespace trocar
{
// Those that are switched on, in world coordinates.
std::vector<trc_light> viewLights(vtkRenderer *renderer);
} // namespace trocar
#endif
