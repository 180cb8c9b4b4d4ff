// Arrays that find their ranges with the core. ParaView asks for them after every update, and its
// own loops take longer than a drag does: thirty times as long in an unoptimised build.
#ifndef TROCAR_COMMON_PIPELINE_RANGED_ARRAY_H
#define TROCAR_COMMON_PIPELINE_RANGED_ARRAY_H

#include "base/volume.h"

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>

namespace trocar
{
// An empty array of VTK's `type`, for the voxels of a volume like `shape`.
// The voxels in `rangeBox` have the same range as all.
vtkSmartPointer<vtkDataArray> newRangedArray(int type, const trc_volume &shape, trc_box rangeBox);

// The same, with room for the voxels of `box`. Null if memory runs out.
vtkSmartPointer<vtkDataArray> newVoxelArray(const char *name, int type, int components,
                                            trc_box box);
} // namespace trocar
#endif
