// Samples ParaView's colour and opacity transfer functions into the rows that the cores take: a
// value, followed by its opacity or its red, green and blue. There are enough rows for linear
// interpolation to follow any curve or colour space.
#ifndef TROCAR_COMMON_VIEW_TRANSFER_FUNCTIONS_H
#define TROCAR_COMMON_VIEW_TRANSFER_FUNCTIONS_H

#include <vtkType.h>

#include <vector>

class vtkColorTransferFunction;
class vtkPiecewiseFunction;

namespace trocar
{
// Caches the rows of one transfer function, and samples it again only when it has changed.
class TransferFunctionRows
{
public:
    const std::vector<double> &of(vtkPiecewiseFunction *opacity);
    const std::vector<double> &of(vtkColorTransferFunction *color);

private:
    std::vector<double> rows;
    vtkMTimeType time = 0; // the function's modification time, which no other VTK object shares
};
} // namespace trocar
#endif
