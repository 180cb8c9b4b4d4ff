// Views VTK's image data as a core volume.
#ifndef TROCAR_COMMON_PIPELINE_VOLUME_H
#define TROCAR_COMMON_PIPELINE_VOLUME_H

#include "base/volume.h"

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>

#include <array>

class vtkAlgorithm;
class vtkImageData;

namespace trocar
{
// As in VTK: the first and last index along x, y and z. A trc_box ends one past the last instead.
using Extent = std::array<int, 6>;

inline trc_box boxOf(const Extent &e)
{
    return {{e[0], e[2], e[4]}, {e[1] + 1, e[3] + 1, e[5] + 1}};
}

inline Extent extentOf(const trc_box &b)
{
    return {b.low[0], b.high[0] - 1, b.low[1], b.high[1] - 1, b.low[2], b.high[2] - 1};
}

struct Volume {
    trc_volume view{};
    vtkSmartPointer<vtkDataArray> voxels; // keeps the memory of `view` alive
    vtkSmartPointer<vtkDataArray> flags;
};

// One array of an image, with the modification times that tell whether it has changed.
// DistributedImage makes these.
struct ArraySelection {
    vtkImageData *image = nullptr;
    vtkDataArray *array = nullptr;
    bool cellData = false;
    int component = 0; // may be TRC_MAGNITUDE, and is ignored if there is only one
    vtkMTimeType imageTime = 0, arrayTime = 0;
    // The extent of the whole image. With several ranks, `image` is only this rank's piece.
    Extent extent = {0, -1, 0, -1, 0, -1};
    trc_ranks *ranks = nullptr;

    // Comparing times is enough to compare images, because no two VTK objects share one.
    [[nodiscard]] bool isSameAs(const ArraySelection &other) const
    {
        return this->imageTime == other.imageTime && this->arrayTime == other.arrayTime &&
               this->array == other.array && this->component == other.component;
    }
};

// Returns whether the input array that the user selected is cell data.
bool usesCellArray(vtkAlgorithm *filter);

// Returns a volume with no voxel data, which has the geometry of the points or cells of `extent` on
// the grid of `image`.
trc_volume viewGeometry(vtkImageData *image, const Extent &extent, bool cellData);

// Views the selected array as a volume, and checks its size. It copies the array only if that is
// not contiguous. Blanked voxels read as NaN.
trc_status viewVolume(const ArraySelection &selection, Volume *volume, trc_error *error);
} // namespace trocar
#endif
