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
// These convert between VTK's type codes, such as VTK_FLOAT, and the cores'.
trc_scalar_type scalarType(int type);
int vtkTypeOf(trc_scalar_type type);

// Returns `array` if its values are interleaved in one block of memory. Otherwise, as for a bit
// array or a structure of arrays, it returns a copy in which they are.
vtkSmartPointer<vtkDataArray> asContiguous(vtkDataArray *array);

// Returns a core's view of `array`, which may be null. The view is valid while `storage` lives.
trc_tuples viewTuples(vtkDataArray *array, vtkSmartPointer<vtkDataArray> *storage);

// Returns a core's view of `cells`, which are the polygons or lines of `surface`. The points are
// valid while `storage` lives.
trc_polygons viewCells(vtkPolyData *surface, vtkCellArray *cells,
                       vtkSmartPointer<vtkDataArray> *storage);

// Returns the point normals of `surface`, or null if it has none.
vtkDataArray *findNormals(vtkDataSet *surface);

// Grows `box` to contain `points`, ignoring coordinates that are NaN or infinite.
void addFinitePoints(vtkPoints *points, vtkBoundingBox *box);

// Gives `array` memory for `tuples`. Returns false if memory runs out, whereas VTK's own allocation
// would end the program.
bool allocate(vtkDataArray *array, vtkIdType tuples);

// Returns an array with undefined contents, or null if memory runs out.
vtkSmartPointer<vtkDataArray> newArray(const char *name, int type, int components,
                                       vtkIdType tuples);

// Like newArray(), for `count` tuples that a core writes through `rows`. The size of `Row` gives
// the number of components. The memory comes from `pool` if there is one.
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
