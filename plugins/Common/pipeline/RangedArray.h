// Arrays whose value range is computed by the core. ParaView asks for the range after every update,
// and VTK's own loop takes longer than a ChainMail drag: thirty times as long in an unoptimised
// build.
#ifndef TROCAR_COMMON_PIPELINE_RANGED_ARRAY_H
#define TROCAR_COMMON_PIPELINE_RANGED_ARRAY_H

#include "base/volume.h"

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>

namespace trocar
{
// Returns an array of VTK's `type`, without memory, for the voxels of a volume like `shape`. The
// caller promises that the voxels in `rangeBox` span the range of all, so only those are scanned.
vtkSmartPointer<vtkDataArray> newRangedArray(int type, const trc_volume &shape, trc_box rangeBox);

// Returns such an array with memory for the voxels of `box`, or null if memory runs out.
vtkSmartPointer<vtkDataArray> newVoxelArray(const char *name, int type, int components,
                                            trc_box box);
} // namespace trocar
#endif
