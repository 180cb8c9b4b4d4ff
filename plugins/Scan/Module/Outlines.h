// Turns the polylines of a structure set or of MarchingSquares into the core's structures.
#ifndef TROCAR_SCAN_OUTLINES_H
#define TROCAR_SCAN_OUTLINES_H

#include "Common/pipeline/LabelTable.h"

namespace trocar
{
struct Outlines {
    Outlines() = default;
    Outlines(const Outlines &) = delete;
    Outlines &operator=(const Outlines &) = delete;
    ~Outlines() { trc_structures_free(&this->structures); }

    // Collective. Gives every rank the lines of all. Their labels come from the cell array Label,
    // or else count the distinct numbers of the cell array Value. Open lines are closed along the
    // edge of `grid`.
    trc_status read(vtkPolyData *lines, const trc_volume &grid, trc_ranks *ranks, trc_error *error);

    trc_structures structures{};
    LabelTable labels;
};
} // namespace trocar
#endif
