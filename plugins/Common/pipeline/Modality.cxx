#include "Common/pipeline/Modality.h"

#include "Common/pipeline/LabelTable.h"

#include <vtkFieldData.h>
#include <vtkImageData.h>
#include <vtkStringArray.h>

namespace trocar
{
std::string fieldText(vtkImageData *image, const char *name)
{
    auto *texts = vtkStringArray::SafeDownCast(image->GetFieldData()->GetAbstractArray(name));
    return texts && texts->GetNumberOfValues() > 0 ? texts->GetValue(0) : "";
}

std::string statedUnit(const ArraySelection &selection)
{
    std::string_view name =
        selection.array && selection.array->GetName() ? selection.array->GetName() : "";
    return name == labelArrayName
               ? ""
               : fieldText(selection.image, name == overlayArrayName ? "OverlayUnit" : "Unit");
}

trc_modality statedModality(const ArraySelection &selection)
{
    const char *name = selection.array ? selection.array->GetName() : nullptr;
    double stated = TRC_MODALITY_AUTO;
    std::string_view array = name ? name : "";
    if (array == "Values" || array == overlayArrayName)
        stated = trc_modality_named(
            fieldText(selection.image, array == "Values" ? "Modality" : "OverlayModality").c_str());
    if (array == labelArrayName && selection.image->GetFieldData()->HasArray("LabelNames"))
        stated = TRC_MODALITY_LABELS;
    if (stated == TRC_MODALITY_CT && statedUnit(selection) != "HU")
        stated = TRC_MODALITY_AUTO;
    // A rank without a piece has no field data, so it learns the modality from the others. The next
    // collective call reports any failure of this one.
    (void)trc_ranks_reduce(selection.ranks, TRC_GREATEST, &stated, 1, nullptr);
    return static_cast<trc_modality>(stated);
}
} // namespace trocar
