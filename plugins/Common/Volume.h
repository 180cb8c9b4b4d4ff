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

// The array that the user chose for `filter`. Until they choose, it is the image's scalars or else
// its first array, of points before cells.
trc_status findChosenArray(vtkAlgorithm *filter, vtkImageData *image, vtkDataArray **array,
                           bool *cellData, trc_error *error);

bool hasChosenCells(vtkAlgorithm *filter);

// The grid of `image`'s points or cells, with no voxels.
trc_volume viewGeometry(vtkImageData *image, bool cellData);

// `array` is point or cell data of `image`, and is copied only if it is not a plain block of
// numbers. `component` may be TRC_MAGNITUDE, and is ignored if there is only one. Blanked voxels
// read as NaN.
trc_status viewVolume(vtkImageData *image, vtkDataArray *array, bool cellData, int component,
                      Volume *volume, trc_error *error);
} // namespace trocar
#endif
