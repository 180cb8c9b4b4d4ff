// A surface representation without lighting, which shows an array of bytes directly as colours.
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
