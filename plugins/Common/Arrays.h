// Passes VTK's arrays to and from the cores.
#ifndef TROCAR_COMMON_ARRAYS_H
#define TROCAR_COMMON_ARRAYS_H

#include "base/tuples.h"

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>

namespace trocar
{
trc_scalar_type scalarType(vtkDataArray *array);

// `array` itself, unless it is not a plain block of numbers; then a copy that is.
vtkSmartPointer<vtkDataArray> asPlainBlock(vtkDataArray *array);

// `array` may be null. `plain` keeps the numbers alive.
trc_tuples viewTuples(vtkDataArray *array, vtkSmartPointer<vtkDataArray> *plain);

// Null if memory runs out, where VTK's own allocation would end the program.
vtkSmartPointer<vtkDataArray> newArray(const char *name, int type, int components,
                                       vtkIdType tuples);
} // namespace trocar
#endif
