// Lets a filter tell a renderer which voxels of an array it has changed, so that the renderer
// refreshes only those.
#ifndef TROCAR_COMMON_PIPELINE_DIRTY_EXTENT_H
#define TROCAR_COMMON_PIPELINE_DIRTY_EXTENT_H

#include "base/box.h"

#include <vtkType.h>

#include <optional>

class vtkDataArray;

namespace trocar
{
// An array equals some unchanged volume, identified by `baseline`, everywhere outside `box`. So two
// arrays with the same baseline differ only within their two boxes.
struct DirtyExtent {
    vtkMTimeType baseline;
    trc_box box;
};

// Attaches `dirty` to `array`. It is valid until the array is modified, and not for copies of it.
void setDirtyExtent(vtkDataArray *array, DirtyExtent dirty);

// Returns nothing unless `array`, which may be null, has a valid dirty extent.
std::optional<DirtyExtent> findDirtyExtent(vtkDataArray *array);
} // namespace trocar
#endif
