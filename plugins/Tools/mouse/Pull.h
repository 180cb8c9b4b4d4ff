// The Pull tool: the user drags tissue, which follows the cursor and is held where it is let go.
#ifndef TROCAR_TOOLS_MOUSE_PULL_H
#define TROCAR_TOOLS_MOUSE_PULL_H

#include "Tools/mouse/Gesture.h"

namespace trocar
{
// Drags the pull under the cursor, or else adds a new one. Returns null if the press is beside the
// tissue.
std::unique_ptr<Gesture> beginPull(const Press &press);
} // namespace trocar
#endif
