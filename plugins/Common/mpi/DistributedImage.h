// An image of which each rank has any piece, or none.
#ifndef TROCAR_COMMON_MPI_DISTRIBUTED_IMAGE_H
#define TROCAR_COMMON_MPI_DISTRIBUTED_IMAGE_H

#include "Common/pipeline/Volume.h"

#include <vtkImageData.h>

namespace trocar
{
// For a filter that takes one image. ParaView would run it on each rank's part of a group as if
// that were all, so among ranks a group is let in, to be refused.
void describeImagePort(vtkInformation *port);

class DistributedImage
{
public:
    // Collective. `own` may be null, and `time` changes whenever it does.
    trc_status update(vtkImageData *own, vtkMTimeType time, trc_ranks *ranks, trc_error *error);

    // Among ranks it has no ghosts, and has the geometry and the arrays of the whole even if empty.
    [[nodiscard]] vtkImageData *piece() const { return this->whole.image; }
    [[nodiscard]] bool isEmpty() const { return trc_box_is_empty(boxOf(this->whole.extent)); }
    [[nodiscard]] trc_volume geometry() const
    {
        return viewGeometry(this->piece(), this->whole.extent, false);
    }

    // `array` is one of the piece's, or null.
    [[nodiscard]] ArraySelection select(vtkDataArray *array, bool cellData, int component) const;

    // Takes `filter`'s first input, and the array that the user chose. Until they choose, it is the
    // image's scalars or else its first array, of points before cells.
    trc_status selectChosen(vtkAlgorithm *filter, int component, trc_ranks *ranks,
                            ArraySelection *chosen, trc_error *error);

private:
    ArraySelection whole;
    vtkSmartPointer<vtkImageData> ownPiece;
    vtkMTimeType sourceTime = 0;
};
} // namespace trocar
#endif
