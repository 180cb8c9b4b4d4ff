// What every Trocar filter does for ParaView around a call to its core.
#ifndef TROCAR_COMMON_ALGORITHMS_H
#define TROCAR_COMMON_ALGORITHMS_H

#include "base/image.h"
#include "base/parallel.h"

class vtkAlgorithm;
class vtkDataObject;
class vtkImageData;
class vtkInformation;

namespace trocar
{
// Drives the filter's progress bar, and obeys its abort flag.
trc_progress progressOf(vtkAlgorithm *filter);

// Tells the pipeline that an output will be such a picture, whatever geometry the input has.
void describePicture(vtkInformation *output, const int size[2]);

// Makes `output` a picture with the point array RGBA, and points `image` at its pixels.
trc_status allocatePicture(vtkImageData *output, const int size[2], trc_image *image,
                           trc_error *error);

void addField(vtkDataObject *output, const char *name, double value);
void addField(vtkDataObject *output, const char *name, const char *value);
} // namespace trocar
#endif
