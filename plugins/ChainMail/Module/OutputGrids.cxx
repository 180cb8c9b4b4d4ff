#include "OutputGrids.h"

#include "Common/pipeline/Requests.h"
#include "base/shares.h"

#include <vtkAlgorithm.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkMatrix3x3.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <algorithm>

namespace trocar
{
void shapeOutputs(vtkImageData *input, const Extent &whole, const trc_volume &scan,
                  const trc_chainmail_layout &layout, vtkImageData *volume, vtkImageData *lattice)
{
    Extent padded{}, nodes{};
    double origin[3], spacing[3];
    for (size_t axis = 0; axis < 3; axis++) {
        const int *from = &whole[2 * axis], *least = volume->GetExtent() + 2 * axis;
        padded[2 * axis] = std::min(from[0] - layout.before[axis], least[0]);
        padded[2 * axis + 1] = std::max(from[1] + layout.after[axis], least[1]);
        nodes[2 * axis + 1] = layout.nodes[axis] - 1;
        origin[axis] = scan.index_to_world.m[axis][3];
        spacing[axis] = input->GetSpacing()[axis] * layout.node_stride[axis];
    }
    volume->CopyStructure(input);
    volume->SetExtent(padded.data());
    lattice->SetExtent(nodes.data());
    lattice->SetOrigin(origin);
    lattice->SetSpacing(spacing);
    lattice->SetDirectionMatrix(input->GetDirectionMatrix()->GetData());
}

const double *expectedDirection(vtkAlgorithm *filter)
{
    static constexpr double identity[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    auto *last = vtkImageData::SafeDownCast(originalInput(filter));
    if (last && last->GetNumberOfPoints() > 0)
        return last->GetDirectionMatrix()->GetData();
    for (; filter->GetNumberOfInputPorts() > 0 && filter->GetNumberOfInputConnections(0) > 0;
         filter = filter->GetInputAlgorithm())
        if (vtkInformation *input = filter->GetInputInformation();
            input->Has(vtkDataObject::DIRECTION()))
            return input->Get(vtkDataObject::DIRECTION());
    return identity;
}

void publishGeometry(vtkImageData *image, vtkInformation *output)
{
    output->Set(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT(), image->GetExtent(), 6);
    output->Set(vtkDataObject::ORIGIN(), image->GetOrigin(), 3);
    output->Set(vtkDataObject::SPACING(), image->GetSpacing(), 3);
    output->Set(vtkDataObject::DIRECTION(), image->GetDirectionMatrix()->GetData(), 9);
}

// A rank without a piece still writes one voxel, so that it makes the same collective calls as the
// others.
OutputPiece findOutputPiece(const ArraySelection &scan, vtkImageData *padded, int ghostLevels)
{
    Extent extent{};
    padded->GetExtent(extent.data());
    trc_box all = trc_box_shift(boxOf(extent), boxOf(scan.extent).low, -1);
    if (!scan.ranks)
        return {all, all};
    trc_volume points = viewGeometry(scan.image, scan.extent, false);
    trc_sharing sharing = trc_sharing_make(&points, nullptr, scan.ranks->count);
    trc_box own = trc_share_points(&sharing, scan.ranks->rank, all);
    return {own, trc_box_is_empty(own) ? trc_box{{}, {1, 1, 1}}
                                       : trc_box_intersect(trc_box_grow(own, ghostLevels), all)};
}
} // namespace trocar
