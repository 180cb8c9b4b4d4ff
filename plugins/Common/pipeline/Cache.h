// Caches values that are computed from VTK objects. An entry lasts while its source is unmodified
// and is looked up at least once between calls of prune().
#ifndef TROCAR_COMMON_PIPELINE_CACHE_H
#define TROCAR_COMMON_PIPELINE_CACHE_H

#include <vtkObject.h>
#include <vtkSmartPointer.h>

#include <map>
#include <utility>

namespace trocar
{
template <typename Value> class Cache
{
public:
    // Returns the entry for `source`. On a miss it is null, and the caller assigns it.
    vtkSmartPointer<Value> &entryFor(vtkObject *source)
    {
        vtkSmartPointer<Value> &value = this->current[source->GetMTime()];
        return value ? value : value = this->previous[source->GetMTime()];
    }

    // Evicts the entries that were not looked up since the last call.
    void prune() { this->previous = std::exchange(this->current, {}); }

private:
    // The key is the source's modification time, which no two VTK objects share.
    std::map<vtkMTimeType, vtkSmartPointer<Value>> previous, current;
};
} // namespace trocar
#endif
