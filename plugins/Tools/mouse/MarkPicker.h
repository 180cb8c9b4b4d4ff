// Finds the cut, release, pull or pin under the cursor.
#ifndef TROCAR_TOOLS_MOUSE_MARK_PICKER_H
#define TROCAR_TOOLS_MOUSE_MARK_PICKER_H

#include "Tools/mouse/Gesture.h"
#include "Tools/pipeline/Marks.h"

namespace trocar
{
// Returns the nearest mark within pickTolerance of the press. With a `table`, only its marks count.
std::optional<Mark> markAt(const Press &press, const MarkTable *table = nullptr);
} // namespace trocar
#endif
