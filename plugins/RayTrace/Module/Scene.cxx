#include "Scene.h"

#include "Common/mpi/Ranks.h"
#include "SettingsFields.h"
#include "lighting/lighting.h"

#include <vtkDataObjectTreeRange.h>
#include <vtkDataSet.h>
#include <vtkPartitionedDataSet.h>

#include <algorithm>

namespace trocar
{
Blocks blocksOf(vtkDataObject *input)
{
    Blocks blocks;
    for (std::vector<vtkDataObject *> waiting = {input}; !waiting.empty();) {
        vtkDataObject *next = waiting.back();
        waiting.pop_back();
        auto *tree = vtkDataObjectTree::SafeDownCast(next);
        if (!tree || vtkPartitionedDataSet::SafeDownCast(tree)) {
            blocks.push_back(vtkCompositeDataSet::GetDataSets(next));
            continue;
        }
        auto end = static_cast<ptrdiff_t>(waiting.size());
        for (vtkDataObject *child : vtk::Range(tree, vtk::DataObjectTreeOptions::None))
            waiting.push_back(child);
        std::reverse(waiting.begin() + end, waiting.end());
    }
    return blocks;
}

trc_status SceneSettings::find(const Blocks &blocks, trc_ranks *ranks, trc_error *error)
{
    *this = {};
    std::optional<trc_nff_stage> own;
    for (const auto &block : blocks)
        for (vtkDataSet *data : block)
            own = own ? own : readSettings(data);
    int root = lowestRankWith(ranks, own.has_value());
    if (root == (ranks ? ranks->count : 1))
        return trc_ranks_meet(ranks, error);
    trc_nff_stage found = own.value_or(trc_nff_stage{});
    this->lights.assign(found.lights,
                        found.lights + std::min<size_t>(found.light_count, TRC_MAX_LIGHTS + 1));
    TRC_TRY(trc_ranks_broadcast(ranks, root, &found, sizeof found, error));
    found.lights = nullptr;
    this->settings = found;
    return broadcastFrom(ranks, root, &this->lights, error);
}
} // namespace trocar
