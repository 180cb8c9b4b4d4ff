// A surface that shows an array of bytes as the colours that it is, and adds no light of its own.
#ifndef vtkUnlitRepresentation_h
#define vtkUnlitRepresentation_h

#include "TrocarLightingAdaptersModule.h"

#include <vtkGeometryRepresentationWithFaces.h>

class TROCARLIGHTINGADAPTERS_EXPORT vtkUnlitRepresentation
    : public vtkGeometryRepresentationWithFaces
{
public:
    static vtkUnlitRepresentation *New();
    vtkTypeMacro(vtkUnlitRepresentation, vtkGeometryRepresentationWithFaces);

protected:
    void UpdateColoringParameters() override;
};

#endif
