// Gives the blocks of RayTrace's input their colours and materials.
#ifndef TROCAR_RAYTRACE_MATERIALS_H
#define TROCAR_RAYTRACE_MATERIALS_H

#include "Scene.h"
#include "Tracer.h"

#include <string>

namespace trocar
{
// One row of the Materials property, which overrides the material of one block.
struct MaterialRow {
    double block, color[3], opacity, specular, reflection, refractiveIndex;
};

struct MaterialOptions {
    trc_finish finish;      // the default; its colour applies to blocks without colours
    std::string colorArray; // empty to use any colours that a block has
    std::optional<double> sceneAmbient{}; // for faces that have NFF materials
    std::vector<MaterialRow> rows{};

    // Collective. Appends a surface with its material for each data set in `blocks`.
    trc_status assign(const Blocks &blocks, Tracer *tracer, trc_ranks *ranks,
                      std::vector<Surface> *surfaces, trc_error *error) const;
};
} // namespace trocar
#endif
