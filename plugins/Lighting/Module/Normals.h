// Gives a surface's point normals: its own if it has any, or else computed ones, which are cached.
#ifndef TROCAR_LIGHTING_NORMALS_H
#define TROCAR_LIGHTING_NORMALS_H

#include "Common/pipeline/Cache.h"
#include "base/status.h"

#include <vtkDataArray.h>

class vtkPointSet;

namespace trocar
{
class Normals
{
public:
    // Sets `normals`, to null if `surface` has neither normals nor faces.
    trc_status find(vtkPointSet *surface, vtkSmartPointer<vtkDataArray> *normals, trc_error *error);

    // Evicts the surfaces that were not looked up since the last call.
    void prune() { this->computed.prune(); }

private:
    Cache<vtkDataArray> computed;
};
} // namespace trocar
#endif
