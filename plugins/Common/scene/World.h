// Data sets as the ray tracer's world, which is kept until their geometry changes.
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
struct Instance {
    vtkSmartPointer<vtkPolyData> surface; // from World::surfaceOf()
    trc_matrix placement = trc_matrix_identity();
    bool exact = true; // whether an NFF file's shapes replace their stand-ins
};

using Gathered = std::unique_ptr<trc_gathered, void (*)(trc_gathered *)>;

class World
{
public:
    // `data` itself, unless it has cells that the tracer cannot read as they are. It lasts until
    // the second update() from now.
    vtkPolyData *surfaceOf(vtkDataSet *data);

    // Collective. The world has the pieces of all ranks.
    trc_status update(const std::vector<Instance> &instances, trc_ranks *ranks, trc_error *error);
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
