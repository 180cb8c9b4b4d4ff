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
};

// The array that the user chose for `filter`, or null if `image` lacks it. Until they choose, it is
// the image's scalars or else its first array, of points before cells.
vtkDataArray *chosenArray(vtkAlgorithm *filter, vtkImageData *image, bool *cellData);

// `array` is point or cell data of `image`, and is copied only if it is not a plain block of
// numbers. `component` may be TRC_MAGNITUDE, and is ignored if there is only one.
trc_status viewVolume(vtkImageData *image, vtkDataArray *array, bool cellData, int component,
                      Volume *volume, trc_error *error);
} // namespace trocar
#endif
