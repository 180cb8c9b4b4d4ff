// The RGBA image that a rendering filter, such as RayTrace or ShearWarpImage, outputs.
#ifndef TROCAR_COMMON_VIEW_PICTURE_H
#define TROCAR_COMMON_VIEW_PICTURE_H

#include "base/image.h"

class vtkImageData;
class vtkInformation;

namespace trocar
{
// Announces, in RequestInformation(), that `output` will be a picture of `size` pixels, whatever
// geometry the input has.
void describePicture(vtkInformation *output, const int size[2]);

// Makes `output` a picture with the point array RGBA, and points `image` at its pixels.
trc_status allocatePicture(vtkImageData *output, const int size[2], trc_image *image,
                           trc_error *error);
} // namespace trocar
#endif
