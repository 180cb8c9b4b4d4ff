// Memory for a filter's output arrays, which comes back when VTK lets go of them. Fresh pages can
// cost a fast filter more than its own work.
#ifndef TROCAR_COMMON_POOL_H
#define TROCAR_COMMON_POOL_H

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>

#include <memory>

namespace trocar
{
class Pool
{
public:
    Pool();

    // Null if memory runs out.
    vtkSmartPointer<vtkDataArray> newArray(const char *name, int type, int components,
                                           vtkIdType tuples);

    // Frees what has come back and was not taken again.
    void trim();

    struct Shelf;

private:
    std::shared_ptr<Shelf> shelf;
};
} // namespace trocar
#endif
