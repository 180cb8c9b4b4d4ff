// The Release tool: the user drags out a ball, in which soft tissue comes free of the bone.
#ifndef TROCAR_TOOLS_MOUSE_RELEASE_H
#define TROCAR_TOOLS_MOUSE_RELEASE_H

#include "Tools/mouse/Gesture.h"

namespace trocar
{
// The ball's centre is `centre`, the tissue under the press.
std::unique_ptr<Gesture> beginRelease(const Press &press, const Hit &centre);
} // namespace trocar
#endif
