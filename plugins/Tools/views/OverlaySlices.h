// Shows a scan's overlays on its slice, through MarchingSquares: labels as a tint or as outlines,
// and a PET or a dose as a colour wash with a scale. Each function needs a view that shows a slice.
#ifndef TROCAR_TOOLS_VIEWS_OVERLAY_SLICES_H
#define TROCAR_TOOLS_VIEWS_OVERLAY_SLICES_H

#include "Tools/pipeline/Patient.h"

namespace trocar
{
void showOverlaysOnSlice(vtkSMViewProxy *view);

// Makes the overlays follow the slice. Returns whether any has moved.
bool moveOverlaysToSlice(vtkSMViewProxy *view);
} // namespace trocar
#endif
