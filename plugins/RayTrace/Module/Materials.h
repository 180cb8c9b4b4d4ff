// Gives the blocks of RayTrace's input their colours and materials.
#ifndef TROCAR_RAYTRACE_MATERIALS_H
#define TROCAR_RAYTRACE_MATERIALS_H

#include "Scene.h"
#include "Tracer.h"

#include <string>

namespace trocar
{
struct MaterialRow {
    double block, color[3], opacity, specular, reflection, refractiveIndex;
};

struct MaterialOptions {
    trc_finish finish;                    // its colour is for blocks that have none
    std::string colorArray;               // or empty, to take what there is
    std::optional<double> sceneAmbient{}; // for faces with materials of their own
    std::vector<MaterialRow> rows{};

    // Collective.
    trc_status assign(const Blocks &blocks, Tracer *tracer, trc_ranks *ranks,
                      std::vector<Surface> *surfaces, trc_error *error) const;
};
} // namespace trocar
#endif
