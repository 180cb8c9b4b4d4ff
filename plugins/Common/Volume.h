// Views VTK's image data as a core volume.
#ifndef TROCAR_COMMON_VOLUME_H
#define TROCAR_COMMON_VOLUME_H

#include "base/volume.h"

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>

class vtkAlgorithm;
class vtkImageData;

namespace trocar
{
struct Volume {
    trc_volume view{};
    vtkSmartPointer<vtkDataArray> voxels; // what `view` points into
    vtkSmartPointer<vtkDataArray> flags;
};

// One array of an image, as it was at some time.
struct Selection {
    vtkImageData *image = nullptr;
    vtkDataArray *array = nullptr;
    bool cellData = false;
    int component = 0; // may be TRC_MAGNITUDE, and is ignored if there is only one
    vtkMTimeType imageTime = 0, arrayTime = 0;

    // No two objects share a time.
    [[nodiscard]] bool isSameAs(const Selection &other) const
    {
        return this->imageTime == other.imageTime && this->arrayTime == other.arrayTime &&
               this->array == other.array && this->component == other.component;
    }
};

// The array that the user chose for `filter`. Until they choose, it is the image's scalars or else
// its first array, of points before cells.
trc_status findChosenArray(vtkAlgorithm *filter, int component, Selection *chosen,
                           trc_error *error);

bool hasChosenCells(vtkAlgorithm *filter);

// The grid of `image`'s points or cells, with no voxels.
trc_volume viewGeometry(vtkImageData *image, bool cellData);

// Copies the array only if it is not a plain block of numbers. Blanked voxels read as NaN.
trc_status viewVolume(const Selection &selection, Volume *volume, trc_error *error);
} // namespace trocar
#endif
