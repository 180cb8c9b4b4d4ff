// Builds the ray tracer's geometry and BVH, a trc_world, from data sets. It is rebuilt only when
// their geometry changes.
#ifndef TROCAR_COMMON_SCENE_WORLD_H
#define TROCAR_COMMON_SCENE_WORLD_H

#include "Common/pipeline/Cache.h"
#include "raytrace/gather.h"

#include <vtkPolyData.h>
#include <vtkSmartPointer.h>

#include <memory>
#include <vector>

namespace trocar
{
// A surface, and the transform that places it in the world.
struct Instance {
    vtkSmartPointer<vtkPolyData> surface; // from World::surfaceOf()
    trc_matrix placement = trc_matrix_identity();
    // Whether an NFF file's exact shapes replace their tessellation.
    bool exact = true;
};

using Gathered = std::unique_ptr<trc_gathered, void (*)(trc_gathered *)>;

class World
{
public:
    // Returns the polygons to trace for `data`. That is `data` itself if it is polygonal and has no
    // strips or ghost cells. A converted copy lasts until the second update() from now.
    vtkPolyData *surfaceOf(vtkDataSet *data);

    // Collective. Makes the world hold the instances of all ranks.
    trc_status update(const std::vector<Instance> &instances, trc_ranks *ranks, trc_error *error);
    // Returns the index, among the world's parts, of this rank's first instance.
    [[nodiscard]] int firstOwnPart() const { return this->firstOwn; }

    [[nodiscard]] const std::shared_ptr<trc_world> &core() const { return this->world; }

private:
    Cache<vtkPolyData> faces;
    std::vector<double> geometryKey;
    std::shared_ptr<trc_world> world;
    int firstOwn = 0;
};
} // namespace trocar
#endif
