// What RayTrace's input holds, on all ranks together.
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
// This rank's data sets in each block. The partitions of a data set are one block, so that blocks
// have the same numbers on any number of ranks.
using Blocks = std::vector<std::vector<vtkDataSet *>>;
Blocks blocksOf(vtkDataObject *input);

// The camera, lights and size of the first scene file that any rank has.
struct SceneSettings {
    std::optional<trc_nff_stage> settings;
    std::vector<trc_nff_light> lights; // in place of those of the settings

    // Collective.
    trc_status find(const Blocks &blocks, trc_ranks *ranks, trc_error *error);
};
} // namespace trocar
#endif
