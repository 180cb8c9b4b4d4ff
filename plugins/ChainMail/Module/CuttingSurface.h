// Any surface, or group of them, as the core's triangles.
#ifndef TROCAR_CHAINMAIL_CUTTING_SURFACE_H
#define TROCAR_CHAINMAIL_CUTTING_SURFACE_H

#include "chainmail/chainmail.h"

#include <vtkType.h>

#include <vector>

class vtkDataObject;

namespace trocar
{
class CuttingSurface
{
public:
    // Collective. `input` may be null. `surface` lasts until the next call.
    trc_status view(vtkDataObject *input, trc_ranks *ranks, trc_surface *surface, trc_error *error);

private:
    trc_status read(vtkDataObject *input, trc_ranks *ranks, trc_error *error);

    std::vector<double> points;
    std::vector<int64_t> triangles;
    vtkMTimeType time = 0;
};
} // namespace trocar
#endif
