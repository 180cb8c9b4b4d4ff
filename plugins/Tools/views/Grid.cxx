#include "Tools/views/Grid.h"

#include <vtkPVDataInformation.h>

namespace trocar
{
Grid gridOf(const Patient &patient)
{
    Numbers matrix = numbersOf(patient.survey(), "IndexToWorld");
    auto column = [&](size_t i) { return vtkVector3d(matrix[i], matrix[4 + i], matrix[8 + i]); };
    return {{column(0), column(1), column(2)}, column(3)};
}

int axisOf(vtkSMProxy *slice)
{
    std::string mode = textOf(slice, "SliceMode");
    return mode == sliceModes[0] ? 0 : mode == sliceModes[1] ? 1 : 2;
}

IndexRange extentOf(Port port, int axis)
{
    const int *extent = port.data()->GetExtent();
    return {extent[2 * axis], extent[2 * axis + 1]};
}
} // namespace trocar
