// Lets a filter tell a renderer which voxels of an array it has changed.
#ifndef TROCAR_COMMON_CHANGES_H
#define TROCAR_COMMON_CHANGES_H

#include "base/box.h"

#include <vtkType.h>

#include <optional>

class vtkDataArray;

namespace trocar
{
// Arrays with one `origin` are the same outside their boxes.
struct Change {
    vtkMTimeType origin;
    trc_box box;
};

// Holds until `array` is modified, and not for copies of it.
void markChange(vtkDataArray *array, Change change);

std::optional<Change> findChange(vtkDataArray *array);
} // namespace trocar
#endif
