// Helps a filter answer VTK's pipeline requests, and look at what lies upstream of it.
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
// Returns the source that the user connected to the first input, skipping the vtkPVPostFilter that
// ParaView may put in between.
vtkAlgorithm *originalSource(vtkAlgorithm *filter);

// Returns the nearest algorithm upstream of `filter`, through any input, that passes `test`.
// Returns null if there is none.
vtkAlgorithm *findUpstream(vtkAlgorithm *filter, const std::function<bool(vtkAlgorithm *)> &test);

// Returns the output of originalSource(). Use its modification time as a cache key: a filter that
// selects an array gets a new shallow copy of it in every update.
vtkDataObject *originalInput(vtkAlgorithm *filter);

// Gives the outputs the time steps of all inputs. By default VTK passes on only those of the first.
void mergeTimes(vtkAlgorithm *filter, vtkInformationVector *outputs);

// Returns the information of the output port that `request` came through.
vtkInformation *requestedOutput(vtkInformation *request, vtkInformationVector *outputs);

// Requests the whole of every connection to an input port. With `ranks`, each rank requests its own
// piece. `forSurface` adds a layer of ghost cells, without which the faces between a solid's pieces
// would look like its outside.
void requestWhole(vtkInformationVector *port, const trc_ranks *ranks, bool forSurface = false);

// Returns whether piece 0 is requested. A filter that puts its whole result in that piece leaves
// the others empty.
bool isFirstPiece(vtkInformation *request, vtkInformationVector *outputs);

} // namespace trocar
#endif
