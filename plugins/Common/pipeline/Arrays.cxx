#include "Common/pipeline/Arrays.h"

#include "base/buffer.h"

#include <vtkBoundingBox.h>
#include <vtkDoubleArray.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkStringArray.h>

namespace trocar
{
namespace
{
template <typename Array, typename Value>
void addSingle(vtkDataObject *output, const char *name, Value value)
{
    vtkNew<Array> array;
    array->SetName(name);
    array->InsertNextValue(value);
    output->GetFieldData()->AddArray(array);
}
} // namespace

trc_scalar_type scalarType(int type)
{
    if (type == VTK_FLOAT || type == VTK_DOUBLE)
        return type == VTK_FLOAT ? TRC_FLOAT32 : TRC_FLOAT64;
    bool isSigned = vtkDataArray::GetDataTypeMin(type) < 0;
    switch (vtkDataArray::GetDataTypeSize(type)) {
    case 1:
        return isSigned ? TRC_INT8 : TRC_UINT8;
    case 2:
        return isSigned ? TRC_INT16 : TRC_UINT16;
    case 4:
        return isSigned ? TRC_INT32 : TRC_UINT32;
    default:
        return isSigned ? TRC_INT64 : TRC_UINT64;
    }
}

int vtkTypeOf(trc_scalar_type type)
{
    constexpr int types[] = {VTK_TYPE_INT8,  VTK_TYPE_UINT8,  VTK_TYPE_INT16, VTK_TYPE_UINT16,
                             VTK_TYPE_INT32, VTK_TYPE_UINT32, VTK_TYPE_INT64, VTK_TYPE_UINT64,
                             VTK_FLOAT,      VTK_DOUBLE};
    return types[type];
}

vtkSmartPointer<vtkDataArray> asContiguous(vtkDataArray *array)
{
    bool bits = array->GetDataType() == VTK_BIT;
    if (array->HasStandardMemoryLayout() && !bits)
        return array;
    auto copy = vtk::TakeSmartPointer(
        vtkDataArray::CreateDataArray(bits ? VTK_UNSIGNED_CHAR : array->GetDataType()));
    copy->DeepCopy(array);
    return copy;
}

trc_tuples viewTuples(vtkDataArray *array, vtkSmartPointer<vtkDataArray> *storage)
{
    if (!array)
        return {};
    *storage = asContiguous(array);
    return {(*storage)->GetVoidPointer(0), scalarType((*storage)->GetDataType()),
            (*storage)->GetNumberOfComponents()};
}

trc_polygons viewCells(vtkPolyData *surface, vtkCellArray *cells,
                       vtkSmartPointer<vtkDataArray> *storage)
{
    bool wide = cells->IsStorage64Bit();
    return {static_cast<size_t>(surface->GetNumberOfPoints()),
            static_cast<size_t>(cells->GetNumberOfCells()),
            viewTuples(surface->GetPoints() ? surface->GetPoints()->GetData() : nullptr, storage),
            {cells->GetOffsetsArray()->GetVoidPointer(0), wide},
            {cells->GetConnectivityArray()->GetVoidPointer(0), wide}};
}

vtkDataArray *findNormals(vtkDataSet *surface)
{
    vtkPointData *arrays = surface->GetPointData();
    return arrays->GetNormals() ? arrays->GetNormals() : arrays->GetArray("Normals");
}

void addFinitePoints(vtkPoints *points, vtkBoundingBox *box)
{
    if (!points || points->GetNumberOfPoints() == 0)
        return;
    double bounds[6];
    for (ptrdiff_t axis = 0; axis < 3; axis++)
        points->GetData()->GetFiniteRange(bounds + 2 * axis, static_cast<int>(axis));
    box->AddBounds(bounds);
}

bool allocate(vtkDataArray *array, vtkIdType tuples)
{
    const int components = array->GetNumberOfComponents();
    // A trc_buffer uses huge pages, which take far fewer page faults.
    trc_buffer values{};
    if (trc_buffer_reserve(&values, tuples, size_t{1} * components * array->GetDataTypeSize(), "",
                           nullptr) != TRC_OK)
        return false;
    array->SetVoidArray(values.data, tuples * components, 0);
    return true;
}

vtkSmartPointer<vtkDataArray> newArray(const char *name, int type, int components, vtkIdType tuples)
{
    auto array = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(type));
    array->SetName(name);
    array->SetNumberOfComponents(components);
    return allocate(array, tuples) ? array : nullptr;
}

void addField(vtkDataObject *output, const char *name, double value)
{
    addSingle<vtkDoubleArray>(output, name, value);
}

void addField(vtkDataObject *output, const char *name, const char *value)
{
    addSingle<vtkStringArray>(output, name, value);
}
} // namespace trocar
