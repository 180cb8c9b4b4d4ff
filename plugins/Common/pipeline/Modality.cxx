#include "Common/pipeline/Modality.h"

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

trc_modality statedModality(const ArraySelection &selection)
{
    const char *name = selection.array ? selection.array->GetName() : nullptr;
    double stated = TRC_MODALITY_AUTO;
    if (name && std::string(name) == "Values")
        stated = trc_modality_named(fieldText(selection.image, "Modality").c_str());
    if (stated == TRC_MODALITY_CT && fieldText(selection.image, "Unit") != "HU")
        stated = TRC_MODALITY_AUTO;
    // A rank without a piece has no field data, so it learns the modality from the others. The next
    // collective call reports any failure of this one.
    (void)trc_ranks_reduce(selection.ranks, TRC_GREATEST, &stated, 1, nullptr);
    return static_cast<trc_modality>(stated);
}
} // namespace trocar
