// Finds the tissue under the cursor. Pixels are counted from the view's lower left corner.
#ifndef TROCAR_TOOLS_MOUSE_PICKER_H
#define TROCAR_TOOLS_MOUSE_PICKER_H

#include "Tools/pipeline/Patient.h"

#include <QPointF>

#include <optional>

namespace trocar
{
// Returns the view ray through a pixel's centre, from the near clipping plane to the far one.
Segment rayThrough(vtkSMViewProxy *view, QPointF pixel);

struct Hit {
    vtkVector3d seen; // where the ray hits the deformed volume
    vtkVector3d rest; // where that tissue lies in the undeformed scan
    bool pinned;      // whether a pin or the anchor holds it
};

struct PickResult {
    std::vector<std::optional<Hit>> hits;   // one for each ray
    std::vector<vtkVector3d> achievedMoves; // how far each pull moves its tissue
};

enum class PickTarget { Deformed, Undeformed };

// Casts rays on the server, with the opacity and cropping of `display`. That has to show the first
// output of a ChainMail filter as a volume.
PickResult pick(vtkSMProxy *display, const std::vector<Segment> &rays,
                PickTarget target = PickTarget::Deformed);
} // namespace trocar
#endif
