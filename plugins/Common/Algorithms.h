// What every Trocar filter does for ParaView around a call to its core.
#ifndef TROCAR_COMMON_ALGORITHMS_H
#define TROCAR_COMMON_ALGORITHMS_H

#include "Common/CameraProperties.h"
#include "base/camera.h"
#include "base/image.h"
#include "base/parallel.h"
#include "base/ranks.h"

#include <vtkType.h>

#include <functional>
#include <string>
#include <utility>

class vtkAlgorithm;
class vtkDataObject;
class vtkImageData;
class vtkInformation;
class vtkInformationVector;

namespace trocar
{
// Drives the filter's progress bar, and obeys its abort flag.
trc_progress progressOf(vtkAlgorithm *filter);

// What the user sees as feeding the first input, where ParaView puts a filter of its own between.
vtkAlgorithm *originalSource(vtkAlgorithm *filter);

// The nearest algorithm that feeds `filter` through any input and passes `test`, or null.
vtkAlgorithm *findUpstream(vtkAlgorithm *filter, const std::function<bool(vtkAlgorithm *)> &test);

// The first input as its source last made it. ParaView hands a filter that chooses an array a new
// shallow copy in every update, so the time of that would defeat any cache.
vtkDataObject *originalInput(vtkAlgorithm *filter);

// Gives the outputs the times of every input, where the pipeline passes on only those of the first.
void mergeTimes(vtkAlgorithm *filter, vtkInformationVector *outputs);

vtkInformation *requestedOutput(vtkInformation *request, vtkInformationVector *outputs);

// Asks for all of each connection to an input port, which comes in a piece for each of the ranks.
// `forSurface` adds the ghost cells that tell a solid's outside from the faces between its pieces.
void requestWhole(vtkInformationVector *port, const trc_ranks *ranks, bool forSurface = false);

// False where the outputs stay empty, when the first piece is everything.
bool isFirstPiece(vtkInformation *request, vtkInformationVector *outputs);

class CoreRunner
{
public:
    // Adds Seconds to the first output if `work` succeeds. Otherwise it empties the outputs, and
    // reports the error unless the user aborted. Among `ranks` it fails on all or none, and the
    // root reports.
    bool run(vtkAlgorithm *filter, vtkInformationVector *outputs, trc_ranks *ranks,
             const std::function<trc_status(trc_error *)> &work);

private:
    // Whoever finds an output empty runs the filter again, which must not repeat the message.
    std::pair<std::string, vtkMTimeType> lastError;
};

trc_camera makeCamera(const CameraProperties &properties);

// Tells the pipeline that an output will be such a picture, whatever geometry the input has.
void describePicture(vtkInformation *output, const int size[2]);

// Makes `output` a picture with the point array RGBA, and points `image` at its pixels.
trc_status allocatePicture(vtkImageData *output, const int size[2], trc_image *image,
                           trc_error *error);

void addField(vtkDataObject *output, const char *name, double value);
void addField(vtkDataObject *output, const char *name, const char *value);
} // namespace trocar
#endif
