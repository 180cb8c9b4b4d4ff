// Starts the chosen tool's gesture. The tools that only need a click are here too.
#ifndef TROCAR_TOOLS_MOUSE_GESTURES_H
#define TROCAR_TOOLS_MOUSE_GESTURES_H

#include "Tools/mouse/Gesture.h"

namespace trocar
{
// A tool's number is also its shortcut: Alt+1 is Cut.
enum class Tool { None, Cut, Release, Pull, Pin, Erase, Measure };

// Returns null if the tool has nothing to do at `pixel`, so that the drag turns the camera instead.
std::unique_ptr<Gesture> beginGesture(Tool tool, vtkSMViewProxy *view, QPointF pixel,
                                      double cutDepth);
} // namespace trocar
#endif
