// Passes an NFF file's camera, lights, background and resolution down the pipeline in field data.
#ifndef TROCAR_RAYTRACE_SETTINGS_FIELDS_H
#define TROCAR_RAYTRACE_SETTINGS_FIELDS_H

#include "nff/nff.h"

#include <optional>

class vtkDataObject;

namespace trocar
{
// Returns false if memory runs out.
bool writeSettings(trc_nff_stage settings, vtkDataObject *output);

// Returns nothing unless `data` has all of the settings. The lights point into `data`.
std::optional<trc_nff_stage> readSettings(vtkDataObject *data);
} // namespace trocar
#endif
