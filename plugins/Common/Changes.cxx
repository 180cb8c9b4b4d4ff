#include "Common/Changes.h"

#include <vtkDataArray.h>
#include <vtkInformation.h>
#include <vtkInformationIterator.h>
#include <vtkInformationObjectBaseKey.h>
#include <vtkNew.h>
#include <vtkUnsignedCharArray.h>

#include <cstring>

namespace trocar
{
namespace
{
constexpr const char *keyName = "TROCAR_CHANGE";

// Filters copy an array's information to arrays with other values. No two share a time.
struct Mark {
    vtkMTimeType time;
    Change change;
};
} // namespace

void markChange(vtkDataArray *array, Change change)
{
    // Writers leave out keys of this type.
    static auto *key = new vtkInformationObjectBaseKey(keyName, "Trocar");
    vtkNew<vtkUnsignedCharArray> bytes;
    array->GetInformation()->Set(key, bytes);
    Mark mark = {array->GetMTime(), change};
    std::memcpy(bytes->WritePointer(0, sizeof mark), &mark, sizeof mark);
}

// Each plugin has its own copy of this code, so the key is known by its name.
std::optional<Change> findChange(vtkDataArray *array)
{
    if (!array || !array->HasInformation())
        return std::nullopt;
    vtkNew<vtkInformationIterator> keys;
    keys->SetInformationWeak(array->GetInformation());
    for (keys->InitTraversal(); !keys->IsDoneWithTraversal(); keys->GoToNextItem()) {
        auto *key = vtkInformationObjectBaseKey::SafeDownCast(keys->GetCurrentKey());
        if (!key || std::strcmp(key->GetName(), keyName) != 0)
            continue;
        auto *bytes = vtkUnsignedCharArray::SafeDownCast(array->GetInformation()->Get(key));
        Mark mark{};
        if (bytes && bytes->GetNumberOfValues() == sizeof mark)
            std::memcpy(&mark, bytes->GetPointer(0), sizeof mark);
        if (mark.time == array->GetMTime())
            return mark.change;
    }
    return std::nullopt;
}
} // namespace trocar
