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
    vtkSmartPointer<vtkDataArray> voxels; // what `view` points into
    vtkSmartPointer<vtkDataArray> flags;
};

// One array of an image, as it was at some time. DistributedImage makes these.
struct ArraySelection {
    vtkImageData *image = nullptr;
    vtkDataArray *array = nullptr;
    bool cellData = false;
    int component = 0; // may be TRC_MAGNITUDE, and is ignored if there is only one
    vtkMTimeType imageTime = 0, arrayTime = 0;
    Extent extent = {0, -1, 0, -1, 0, -1}; // of the whole, of which `image` may be a piece
    trc_ranks *ranks = nullptr;

    // No two objects share a time.
    [[nodiscard]] bool isSameAs(const ArraySelection &other) const
    {
        return this->imageTime == other.imageTime && this->arrayTime == other.arrayTime &&
               this->array == other.array && this->component == other.component;
    }
};

bool usesCellArray(vtkAlgorithm *filter);

// The points or cells of `extent` on `image`'s grid, with no voxels.
trc_volume viewGeometry(vtkImageData *image, const Extent &extent, bool cellData);

// Copies the array only if it is not a plain block of numbers. Blanked voxels read as NaN.
trc_status viewVolume(const ArraySelection &selection, Volume *volume, trc_error *error);
} // namespace trocar
#endif
