// Turns ParaView's colour and opacity maps into rows of a value and its amounts, with enough rows
// that straight lines between them follow any curve or colour space.
#ifndef TROCAR_COMMON_MAPS_H
#define TROCAR_COMMON_MAPS_H

#include <vtkType.h>

#include <vector>

class vtkColorTransferFunction;
class vtkPiecewiseFunction;

namespace trocar
{
// Samples a map again only when it has changed.
class MapRows
{
public:
    const std::vector<double> &of(vtkPiecewiseFunction *opacity);
    const std::vector<double> &of(vtkColorTransferFunction *color);

private:
    std::vector<double> rows;
    vtkMTimeType time = 0; // no two objects share one
};
} // namespace trocar
#endif
