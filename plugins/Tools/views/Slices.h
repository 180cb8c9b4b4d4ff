// Shows slices of the undeformed scan in a view of their own.
#ifndef TROCAR_TOOLS_VIEWS_SLICES_H
#define TROCAR_TOOLS_VIEWS_SLICES_H

#include "Tools/pipeline/Patient.h"

namespace trocar
{
// Each plane's number is the world axis that is normal to it.
enum class Plane { Sagittal, Coronal, Axial };

// Says whether showSlices() created the view, and it still shows a slice.
bool isSliceView(vtkSMViewProxy *view);

// Shows the middle slice beside the volume, turned as radiologists read it. The slices are the
// grid's own, so in an oblique scan they are only the nearest to `plane`.
void showSlices(const Patient &patient, Plane plane);

// Turns a slice view's camera to look straight at its slice.
void aimAtSlice(vtkSMViewProxy *view);

// Moves a slice view on by `steps` slices, and returns a remark that says where it now is.
QString scrollSlices(vtkSMViewProxy *view, int steps);
} // namespace trocar
#endif
