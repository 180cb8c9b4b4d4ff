// Reads an RT Structure Set as closed polylines, through the helper program.
#ifndef TROCAR_SCAN_STRUCTURE_SET_H
#define TROCAR_SCAN_STRUCTURE_SET_H

#include "Common/pipeline/LabelTable.h"

#include <vector>

namespace trocar
{
class StructureSet
{
public:
    trc_status open(const std::string &path, trc_progress progress, trc_error *error);
    // The lines get the cell arrays Label and LabelColor.
    trc_status write(vtkPolyData *output, trc_error *error) const;

    uint64_t frameOfReference = 0; // a hash of its UID, or 0

private:
    LabelTable labels;
    std::vector<trc_outline> outlines;
    std::vector<double> coordinates;
};
} // namespace trocar
#endif
