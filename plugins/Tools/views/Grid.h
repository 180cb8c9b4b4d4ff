// Where a scan's voxels lie in the world, and which of them a slice shows.
#ifndef TROCAR_TOOLS_VIEWS_GRID_H
#define TROCAR_TOOLS_VIEWS_GRID_H

#include "Tools/pipeline/Patient.h"

namespace trocar
{
// The values of a slice display's SliceMode, by the grid axis that is normal to the slice.
inline constexpr const char *sliceModes[] = {"YZ Plane", "XZ Plane", "XY Plane"};

struct Grid {
    vtkVector3d steps[3]; // from one voxel to the next along each axis
    vtkVector3d origin;   // the first voxel
};

Grid gridOf(const Patient &patient);

// Returns the grid axis that is normal to a slice display.
int axisOf(vtkSMProxy *slice);

// The first and the last voxel index along one axis.
struct IndexRange {
    int first, last;
};

IndexRange extentOf(Port port, int axis);
} // namespace trocar
#endif
