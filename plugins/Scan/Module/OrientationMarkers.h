// Marks the edges of each Render View that shows a scan with R, L, A, P, S and I.
#ifndef TROCAR_SCAN_ORIENTATION_MARKERS_H
#define TROCAR_SCAN_ORIENTATION_MARKERS_H

namespace trocar
{
// For all views from now on. False in a process that has none.
bool showOrientationMarkers() noexcept;
} // namespace trocar
#endif
