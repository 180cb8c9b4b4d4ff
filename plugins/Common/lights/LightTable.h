// Reads lights from tables and point sets; docs/lighting.md lists the columns.
#ifndef TROCAR_COMMON_LIGHTS_LIGHT_TABLE_H
#define TROCAR_COMMON_LIGHTS_LIGHT_TABLE_H

#include "base/status.h"
#include "lighting/lighting.h"

#include <vector>

class vtkDataObject;

namespace trocar
{
// Appends a light for each row or point of `input`, which may be a composite data set.
trc_status readLights(vtkDataObject *input, std::vector<trc_light> *lights, trc_error *error);
} // namespace trocar
#endif
