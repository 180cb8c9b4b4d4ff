// Stores arrays of structs in a data object's field data, so that they travel down a pipeline.
// A `Row` must hold nothing but doubles.
#ifndef TROCAR_COMMON_SCENE_FIELD_ROWS_H
#define TROCAR_COMMON_SCENE_FIELD_ROWS_H

#include "Common/pipeline/Arrays.h"

#include <vtkDataObject.h>
#include <vtkDoubleArray.h>
#include <vtkFieldData.h>

#include <cstring>

namespace trocar
{
// Copies `count` rows into a new field array. Returns false if memory runs out.
template <typename Row>
bool writeRows(vtkDataObject *output, const char *name, const Row *rows, size_t count,
               int columns = sizeof(Row) / sizeof(double))
{
    if (count == 0)
        return true;
    auto array = newArray(name, VTK_DOUBLE, columns, static_cast<vtkIdType>(count));
    if (!array)
        return false;
    std::memcpy(array->GetVoidPointer(0), rows, count * columns * sizeof(double));
    output->GetFieldData()->AddArray(array);
    return true;
}

// Points `rows` into a field array, and returns their number, or 0 if no such array fits `Row`.
template <typename Row>
size_t readRows(vtkDataObject *data, const char *name, const Row **rows,
                int columns = sizeof(Row) / sizeof(double))
{
    auto *array = vtkDoubleArray::FastDownCast(data->GetFieldData()->GetAbstractArray(name));
    if (!array || array->GetNumberOfComponents() != columns)
        return 0;
    *rows = static_cast<const Row *>(array->GetVoidPointer(0));
    return array->GetNumberOfTuples();
}
} // namespace trocar
#endif
