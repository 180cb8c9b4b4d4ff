// Reuses the memory of a filter's output arrays from one update to the next. The page faults of
// fresh memory can cost a fast filter more time than its own work.
//
// A buffer is reference counted, so an array that uses one may outlive the pool. A filter takes
// buffers in one of two ways:
// - newArray(), if it writes all of an output whose size varies;
// - takeSet(), if the size is fixed and it rewrites only what has changed.
#ifndef TROCAR_COMMON_PIPELINE_BUFFER_POOL_H
#define TROCAR_COMMON_PIPELINE_BUFFER_POOL_H

#include "base/box.h"
#include "base/status.h"

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>

#include <memory>
#include <vector>

namespace trocar
{
class BufferPool
{
public:
    // One buffer for each array of an output. The buffers keep their contents between uses.
    struct Set {
        std::vector<std::unique_ptr<void, void (*)(void *)>> buffers;
        // The voxels or nodes that the last use left changed from their state at rest. The core
        // rewrites them, and then sets this box for the next use. In a new set it covers
        // everything.
        trc_box dirty;
    };
    struct FreeList;

    BufferPool();

    // Returns an array with undefined contents, or null if memory runs out. Its buffer returns to
    // the pool when VTK releases it.
    vtkSmartPointer<vtkDataArray> newArray(const char *name, int type, int components,
                                           vtkIdType tuples);

    // Frees the returned buffers that newArray() has not reused. Call it at the end of an update.
    // Sets are not affected.
    void trim();

    // Finds the most recently used set that no array refers to, or else allocates one with `sizes`
    // in bytes. Call dropSets() first if the sizes differ from those of the last call.
    trc_status takeSet(const std::vector<size_t> &sizes, Set **set, trc_error *error);
    void dropSets() { this->sets.clear(); }

    // Makes `array` use a set's `buffer`, without a copy. The buffer stays alive, and its set stays
    // in use, until the array and its shallow copies are gone. The array's number of components
    // must be set already.
    static void attach(void *buffer, vtkDataArray *array, vtkIdType tuples);

private:
    std::shared_ptr<FreeList> freeList;
    std::vector<Set> sets; // the most recently used is last
};
} // namespace trocar
#endif
