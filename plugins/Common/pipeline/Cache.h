// What is made from data sets, kept for as long as they stay the same and are still asked for.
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
    // Null until the caller sets it.
    vtkSmartPointer<Value> &entryFor(vtkObject *source)
    {
        vtkSmartPointer<Value> &value = this->current[source->GetMTime()];
        return value ? value : value = this->previous[source->GetMTime()];
    }

    // Forgets what was not asked for since the last call.
    void prune() { this->previous = std::exchange(this->current, {}); }

private:
    // No two objects share a time.
    std::map<vtkMTimeType, vtkSmartPointer<Value>> previous, current;
};
} // namespace trocar
#endif
