// The Cut tool: the user draws a stroke on the tissue, and it becomes incisions.
#ifndef TROCAR_TOOLS_MOUSE_CUT_H
#define TROCAR_TOOLS_MOUSE_CUT_H

#include "Tools/mouse/Gesture.h"

namespace trocar
{
// The blade goes `depth` straight away from the viewer.
std::unique_ptr<Gesture> beginCut(const Press &press, double depth);
} // namespace trocar
#endif
