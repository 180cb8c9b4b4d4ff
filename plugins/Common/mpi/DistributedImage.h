// An image that is distributed over ranks. Each rank may have any piece of it, or none.
#ifndef TROCAR_COMMON_MPI_DISTRIBUTED_IMAGE_H
#define TROCAR_COMMON_MPI_DISTRIBUTED_IMAGE_H

#include "Common/pipeline/Volume.h"

#include <vtkImageData.h>

namespace trocar
{
// Declares an input port that takes one image. With several ranks the port also accepts a composite
// data set, so that selectChosen() can refuse it. Otherwise ParaView would run the filter on each
// rank's blocks as if they were the whole image.
void describeImagePort(vtkInformation *port);

class DistributedImage
{
public:
    // Collective. Sets this rank's piece, which may be null, and learns the extent of the whole.
    // `time` must change whenever the piece does.
    trc_status update(vtkImageData *own, vtkMTimeType time, trc_ranks *ranks, trc_error *error);

    // Returns this rank's piece. With several ranks it has no ghost cells, and even an empty piece
    // has the geometry and the arrays of the whole.
    [[nodiscard]] vtkImageData *piece() const { return this->whole.image; }
    [[nodiscard]] bool isEmpty() const { return trc_box_is_empty(boxOf(this->whole.extent)); }
    [[nodiscard]] trc_volume geometry() const
    {
        return viewGeometry(this->piece(), this->whole.extent, false);
    }

    // Describes `array`, which is one of the piece's arrays or null.
    [[nodiscard]] ArraySelection select(vtkDataArray *array, bool cellData, int component) const;

    // Collective. Calls update() with the filter's first input, and selects the array that the user
    // chose. The default is the active scalars or else the first array, and point data comes before
    // cell data.
    trc_status selectChosen(vtkAlgorithm *filter, int component, trc_ranks *ranks,
                            ArraySelection *chosen, trc_error *error);

private:
    ArraySelection whole;
    vtkSmartPointer<vtkImageData> ownPiece;
    vtkMTimeType sourceTime = 0;
};
} // namespace trocar
#endif
