// Lets a filter tell a renderer which voxels of an array it has changed.
#ifndef TROCAR_COMMON_PIPELINE_DIRTY_EXTENT_H
#define TROCAR_COMMON_PIPELINE_DIRTY_EXTENT_H

#include "base/box.h"

#include <vtkType.h>

#include <optional>

class vtkDataArray;

namespace trocar
{
// Arrays with one `baseline` are the same outside their boxes.
struct DirtyExtent {
    vtkMTimeType baseline;
    trc_box box;
};

// Holds until `array` is modified, and not for copies of it.
void setDirtyExtent(vtkDataArray *array, DirtyExtent dirty);

std::optional<DirtyExtent> findDirtyExtent(vtkDataArray *array);
} // namespace trocar
#endif
