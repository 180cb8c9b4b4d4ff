// What every Trocar filter does for ParaView around a call to its core.
#ifndef TROCAR_COMMON_PIPELINE_REQUESTS_H
#define TROCAR_COMMON_PIPELINE_REQUESTS_H

#include "base/ranks.h"

#include <functional>

class vtkAlgorithm;
class vtkDataObject;
class vtkInformation;
class vtkInformationVector;

namespace trocar
{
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

} // namespace trocar
#endif
