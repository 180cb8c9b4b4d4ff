#include "Common/pipeline/Volume.h"

#include "Common/pipeline/Arrays.h"

#include <vtkAlgorithm.h>
#include <vtkDataSetAttributes.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkMatrix4x4.h>
#include <vtkUnsignedCharArray.h>

#include <algorithm>

namespace trocar
{
bool usesCellArray(vtkAlgorithm *filter)
{
    return filter->GetInputArrayInformation(0)->Get(vtkDataObject::FIELD_ASSOCIATION()) ==
           vtkDataObject::FIELD_ASSOCIATION_CELLS;
}

trc_volume viewGeometry(vtkImageData *image, const Extent &extent, bool cellData)
{
    int size[3];
    double first[4] = {0, 0, 0, 1};
    for (size_t axis = 0; axis < 3; axis++) {
        int points = extent[2 * axis + 1] - extent[2 * axis] + 1;
        bool between = cellData && points > 1;
        size[axis] = points - between;
        first[axis] = extent[2 * axis] + (between ? 0.5 : 0);
    }
    trc_volume view = trc_volume_default(nullptr, TRC_UINT8, size);
    view.cell_data = cellData;
    vtkMatrix4x4 *toWorld = image->GetIndexToPhysicalMatrix();
    toWorld->MultiplyPoint(first, first);
    for (int row = 0; row < 3; row++) {
        std::copy_n(toWorld->Element[row], 3, view.index_to_world.m[row]);
        view.index_to_world.m[row][3] = first[row];
    }
    return view;
}

trc_status viewVolume(const ArraySelection &selection, Volume *volume, trc_error *error)
{
    vtkImageData *image = selection.image;
    vtkDataArray *array = selection.array;
    bool cellData = selection.cellData;
    if (!array)
        return trc_fail(error, TRC_INVALID,
                        "The image has no such array of numbers. Choose a point or cell array.");
    volume->voxels = asContiguous(array);
    trc_volume &view = volume->view;
    view = viewGeometry(image, selection.extent, cellData);
    view.ranks = selection.ranks;
    for (size_t axis = 0; axis < 3 && image->GetNumberOfPoints() > 0; axis++) {
        const int *own = image->GetExtent() + 2 * axis, *whole = &selection.extent[2 * axis];
        view.held.low[axis] = own[0] - whole[0];
        // There is one cell fewer than there are points, except along a flat axis.
        bool betweenPoints = cellData && whole[1] > whole[0];
        view.held.high[axis] = own[1] - whole[0] + (betweenPoints ? 0 : 1);
    }
    view.voxels = volume->voxels->GetVoidPointer(0);
    view.type = scalarType(volume->voxels->GetDataType());
    view.components = array->GetNumberOfComponents();
    view.component = view.components > 1 ? selection.component : 0;
    vtkUnsignedCharArray *flags =
        cellData ? image->GetCellGhostArray() : image->GetPointGhostArray();
    if (flags && flags->GetNumberOfValues() == array->GetNumberOfTuples()) {
        volume->flags = flags;
        view.flags = flags->GetPointer(0);
        view.hiding_flags =
            cellData ? +vtkDataSetAttributes::HIDDENCELL : +vtkDataSetAttributes::HIDDENPOINT;
    }
    TRC_TRY(trc_volume_check_within(&view, TRC_MAX_SLICE_SIDE, error));
    const int *size = view.size;
    size_t count = trc_box_count(trc_volume_held(&view));
    if (static_cast<size_t>(volume->voxels->GetNumberOfTuples()) != count && (count || !view.ranks))
        return trc_fail(
            error, TRC_INVALID,
            "The array has %lld values, which does not fit %d x %d x %d voxels. Check the extent.",
            static_cast<long long>(volume->voxels->GetNumberOfTuples()), size[0], size[1], size[2]);
    return TRC_OK;
}
} // namespace trocar
