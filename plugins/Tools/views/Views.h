// Finds and creates Render Views, and aims their cameras.
#ifndef TROCAR_TOOLS_VIEWS_VIEWS_H
#define TROCAR_TOOLS_VIEWS_VIEWS_H

#include "Tools/pipeline/Patient.h"

namespace trocar
{
// The annotation that marks the view for slices. State files hold it.
inline constexpr const char *sliceViewKey = "TrocarSlices";

// Returns the Render View for volumes, and creates one if there is none.
vtkSMViewProxy *volumeView();

// Returns the view's display of the patient's deformed volume, or else of the scan. If neither is
// visible, it shows the patient's result() first.
vtkSMProxy *displayOf(const Patient &patient, vtkSMViewProxy *view);

// Returns the vector from the camera to its focal point.
vtkVector3d lineOfSight(vtkSMViewProxy *view);

// Turns the camera to look along `direction`, and fits all that is shown into the view.
void aimCamera(vtkSMViewProxy *view, const vtkVector3d &direction, const vtkVector3d &up);

// Aims the camera at the patient's front, with the head up.
void aimFromFront(vtkSMViewProxy *view);

// Hides the display's colour legend. `display` may be null.
void hideLegend(vtkSMProxy *display, vtkSMViewProxy *view);
} // namespace trocar
#endif
