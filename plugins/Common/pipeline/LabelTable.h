// The names and colours of labels, which travel down the pipeline as the field data LabelNames and
// LabelColors.
#ifndef TROCAR_COMMON_PIPELINE_LABEL_TABLE_H
#define TROCAR_COMMON_PIPELINE_LABEL_TABLE_H

#include "overlay/overlay.h"

#include <array>
#include <map>
#include <string>

class vtkDataObject;
class vtkPolyData;

namespace trocar
{
// The arrays that AddOverlay adds.
inline constexpr const char *labelArrayName = "Labels", *overlayArrayName = "Overlay";

struct Label {
    std::string name;
    std::array<double, 3> color;
    double opacity;
};
using LabelTable = std::map<int, Label>;

// Returns the table's entry for `label`, or else a name and a colour that follow from its number.
Label describeLabel(const LabelTable &table, int label);

LabelTable readLabelTable(vtkDataObject *data);

// Does nothing if the table is empty.
void addLabelTable(const LabelTable &table, vtkDataObject *data);

// Adds the cell array LabelColor, which has the colour of each cell's label in the array `labels`.
trc_status colorCellsByLabel(const LabelTable &table, const char *labels, vtkPolyData *cells,
                             trc_error *error);
} // namespace trocar
#endif
