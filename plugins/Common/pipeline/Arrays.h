// Passes VTK's arrays to and from the cores.
#ifndef TROCAR_COMMON_PIPELINE_ARRAYS_H
#define TROCAR_COMMON_PIPELINE_ARRAYS_H

#include "Common/pipeline/BufferPool.h"
#include "base/shapes.h"

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>

class vtkBoundingBox;
class vtkCellArray;
class vtkDataObject;
class vtkDataSet;
class vtkPoints;
class vtkPolyData;

namespace trocar
{
// Between VTK's types and the cores'.
trc_scalar_type scalarType(int type);
int vtkTypeOf(trc_scalar_type type);

// `array` itself, unless it is not a plain block of numbers; then a copy that is.
vtkSmartPointer<vtkDataArray> asContiguous(vtkDataArray *array);

// `array` may be null. `storage` keeps the numbers alive.
trc_tuples viewTuples(vtkDataArray *array, vtkSmartPointer<vtkDataArray> *storage);

// `cells` are some of the surface's. `storage` keeps its positions alive.
trc_polygons viewCells(vtkPolyData *surface, vtkCellArray *cells,
                       vtkSmartPointer<vtkDataArray> *storage);

// Null if `surface` has none.
vtkDataArray *findNormals(vtkDataSet *surface);

// Widens `box` to the points that are finite.
void addFinitePoints(vtkPoints *points, vtkBoundingBox *box);

// False if memory runs out, where VTK's own allocation would end the program.
bool allocate(vtkDataArray *array, vtkIdType tuples);

// Null if memory runs out.
vtkSmartPointer<vtkDataArray> newArray(const char *name, int type, int components,
                                       vtkIdType tuples);

// The same, with tuples that a core fills through `rows`.
template <typename Row>
vtkSmartPointer<vtkDataArray> newRows(const char *name, int type, size_t count, Row **rows,
                                      BufferPool *pool = nullptr)
{
    int columns = sizeof(Row) / vtkDataArray::GetDataTypeSize(type);
    auto tuples = static_cast<vtkIdType>(count);
    auto array =
        pool ? pool->newArray(name, type, columns, tuples) : newArray(name, type, columns, tuples);
    *rows = array ? static_cast<Row *>(array->GetVoidPointer(0)) : nullptr;
    return array;
}

// Adds an array with a single value to the field data of `output`.
void addField(vtkDataObject *output, const char *name, double value);
void addField(vtkDataObject *output, const char *name, const char *value);
} // namespace trocar
#endif
