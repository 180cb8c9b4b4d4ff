#include "Common/pipeline/DirtyExtent.h"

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

// Filters copy an array's information to arrays with other values, so a record also names its own
// array, by the modification time.
struct Record {
    vtkMTimeType time;
    DirtyExtent dirty;
};
} // namespace

void setDirtyExtent(vtkDataArray *array, DirtyExtent dirty)
{
    // VTK's writers skip keys of this type, so the record never reaches a file.
    static auto *key = new vtkInformationObjectBaseKey(keyName, "Trocar");
    vtkNew<vtkUnsignedCharArray> bytes;
    array->GetInformation()->Set(key, bytes);
    Record record = {array->GetMTime(), dirty};
    std::memcpy(bytes->WritePointer(0, sizeof record), &record, sizeof record);
}

// Each plugin has its own copy of this code and so of the key, which is therefore found by name.
std::optional<DirtyExtent> findDirtyExtent(vtkDataArray *array)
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
        Record record{};
        if (bytes && bytes->GetNumberOfValues() == sizeof record)
            std::memcpy(&record, bytes->GetPointer(0), sizeof record);
        if (record.time == array->GetMTime())
            return record.dirty;
    }
    return std::nullopt;
}
} // namespace trocar
