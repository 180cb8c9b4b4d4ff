// Marks the edges of each Render View that shows a scan with R, L, A, P, S and I.
#ifndef TROCAR_SCAN_ORIENTATION_MARKERS_H
#define TROCAR_SCAN_ORIENTATION_MARKERS_H

namespace trocar
{
// Adds the markers to every view that is created from now on. Returns false in a server.
bool showOrientationMarkers() noexcept;
} // namespace trocar
#endif
