// Finds the blocks and the scene settings in RayTrace's input, consistently on all ranks.
#ifndef TROCAR_RAYTRACE_SCENE_H
#define TROCAR_RAYTRACE_SCENE_H

#include "base/ranks.h"
#include "nff/nff.h"

#include <optional>
#include <vector>

class vtkDataObject;
class vtkDataSet;

namespace trocar
{
// For each block, the data sets of it that this rank has. All partitions of a data set count as one
// block, so that blocks are numbered alike on any number of ranks.
using Blocks = std::vector<std::vector<vtkDataSet *>>;
Blocks blocksOf(vtkDataObject *input);

// The camera, lights and resolution of the first NFF scene that any rank has.
struct SceneSettings {
    std::optional<trc_nff_stage> settings;
    std::vector<trc_nff_light> lights; // use these, because `settings` has no lights

    // Collective. Leaves `settings` empty if no block comes from an NFF file.
    trc_status find(const Blocks &blocks, trc_ranks *ranks, trc_error *error);
};
} // namespace trocar
#endif
