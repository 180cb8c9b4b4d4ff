#include "Common/view/Picture.h"

#include "Common/pipeline/Arrays.h"

#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkPointData.h>
#include <vtkStreamingDemandDrivenPipeline.h>

namespace trocar
{
void describePicture(vtkInformation *output, const int size[2])
{
    bool valid = trc_image_check_size(size[0], size[1], nullptr) == TRC_OK;
    const int extent[6] = {0, valid ? size[0] - 1 : 0, 0, valid ? size[1] - 1 : 0, 0, 0};
    const double direction[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
    output->Set(vtkStreamingDemandDrivenPipeline::WHOLE_EXTENT(), extent, 6);
    output->Set(vtkDataObject::ORIGIN(), 0.0, 0.0, 0.0);
    output->Set(vtkDataObject::SPACING(), 1.0, 1.0, 1.0);
    output->Set(vtkDataObject::DIRECTION(), direction, 9);
    vtkDataObject::SetPointDataActiveScalarInfo(output, VTK_UNSIGNED_CHAR, 4);
}

trc_status allocatePicture(vtkImageData *output, const int size[2], trc_image *image,
                           trc_error *error)
{
    TRC_TRY(trc_image_check_size(size[0], size[1], error));
    auto pixels = newArray("RGBA", VTK_UNSIGNED_CHAR, 4, vtkIdType{size[0]} * size[1]);
    if (!pixels)
        return trc_fail(error, TRC_NO_MEMORY,
                        "Not enough memory for the picture. Choose a smaller size.");
    *image = {static_cast<uint8_t *>(pixels->GetVoidPointer(0)), size[0], size[1], true};
    output->SetExtent(0, size[0] - 1, 0, size[1] - 1, 0, 0);
    output->GetPointData()->SetScalars(pixels);
    return TRC_OK;
}
} // namespace trocar
