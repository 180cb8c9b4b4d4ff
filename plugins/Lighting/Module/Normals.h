// The normals of surfaces: their own, or else computed ones, kept while the surface stays the same.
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
    // Gives null if `surface` has no normals and no faces.
    trc_status find(vtkPointSet *surface, vtkSmartPointer<vtkDataArray> *normals, trc_error *error);

    // Forgets the surfaces that were not asked for since the last call.
    void prune() { this->computed.prune(); }

private:
    Cache<vtkDataArray> computed;
};
} // namespace trocar
#endif
