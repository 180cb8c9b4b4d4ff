// The Use View button, which makes a filter draw or light its input as a view shows it.
#ifndef TROCAR_TOOLS_USE_VIEW_H
#define TROCAR_TOOLS_USE_VIEW_H

namespace trocar
{
// Says whether the active source is a ShearWarpImage, RayTrace or MultiLight filter.
bool canUseView();

// Copies the view's camera to that filter, and the appearance that its input has in the view.
void useView();
} // namespace trocar
#endif
