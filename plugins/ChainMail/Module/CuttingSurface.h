// Any surface, or group of them, as the core's triangles.
#ifndef TROCAR_CHAINMAIL_CUTTING_SURFACE_H
#define TROCAR_CHAINMAIL_CUTTING_SURFACE_H

#include "chainmail/chainmail.h"

#include <vtkDoubleArray.h>
#include <vtkNew.h>
#include <vtkTypeInt64Array.h>

class vtkDataObject;

namespace trocar
{
class CuttingSurface
{
public:
    // `input` may be null. `surface` lasts until the next call.
    trc_status view(vtkDataObject *input, trc_surface *surface, trc_error *error);

private:
    vtkNew<vtkDoubleArray> points;
    vtkNew<vtkTypeInt64Array> triangles;
    vtkMTimeType time = 0;
};
} // namespace trocar
#endif
