// Finds the colours of an overlay, from the field data that AddOverlay gives and the user's tables.
#ifndef TROCAR_SHEARWARP_OVERLAY_COLORS_H
#define TROCAR_SHEARWARP_OVERLAY_COLORS_H

#include "Common/pipeline/Tables.h"
#include "Common/pipeline/Volume.h"
#include "shearwarp/shearwarp.h"

namespace trocar
{
class OverlayColors
{
public:
    // Collective. The tables' names start with `prefix`.
    trc_status read(const ArraySelection &scan, Tables &tables, const std::string &prefix,
                    trc_error *error);

    // Collective. Describes the array `name`, whose voxels are `volume`. `overlay` points into this
    // object.
    trc_status describe(const std::string &name, const trc_volume &volume,
                        trc_shearwarp_overlay *overlay, trc_error *error);

    std::string automaticArray; // what Auto stands for, which may be empty

private:
    // The first two are the image's own, and the others the user's.
    std::vector<trc_overlay_color> labels, scale, chosenLabels, chosenScale;
};
} // namespace trocar
#endif
