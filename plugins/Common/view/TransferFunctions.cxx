#include "Common/view/TransferFunctions.h"

#include <vtkColorTransferFunction.h>
#include <vtkPiecewiseFunction.h>
#include <vtkVariant.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace trocar
{
namespace
{
template <size_t Channels>
void addRow(std::vector<double> &rows, double value, const double *channels)
{
    rows.push_back(value);
    for (size_t channel = 0; channel < Channels; channel++)
        rows.push_back(std::clamp(channels[channel], 0.0, 1.0));
}

// `linear` says that the function interpolates linearly, except where a node's midpoint or
// sharpness curves it.
template <size_t Channels, typename Function>
std::vector<double> sample(Function *function, bool linear, bool logarithmic)
{
    // A node is a value, its channels, and the midpoint and sharpness of the segment that follows.
    std::vector<std::array<double, Channels + 3>> nodes(function->GetSize());
    for (size_t i = 0; i < nodes.size(); i++)
        function->GetNodeValue(static_cast<int>(i), nodes[i].data());
    std::vector<double> rows;
    if (nodes.empty())
        return rows;
    auto addSample = [&](double value) {
        double channels[Channels];
        function->GetTable(value, value, 1, channels);
        addRow<Channels>(rows, value, channels);
    };
    // A function may have other colours below and above its range, so sample just outside each end.
    double first = nodes.front()[0], last = nodes.back()[0];
    auto margin = [&](double end) { return 1e-4 * (logarithmic ? std::abs(end) : last - first); };
    addSample(first - margin(first));
    int parts = std::clamp(2048 / function->GetSize(), 1, 128);
    for (size_t i = 0; i < nodes.size(); i++) {
        double from = nodes[i][0];
        addRow<Channels>(rows, from, &nodes[i][1]);
        bool curved = nodes[i][Channels + 1] != 0.5 || nodes[i][Channels + 2] != 0;
        for (int part = 1; i + 1 < nodes.size() && (curved || !linear) && part < parts; part++) {
            double to = nodes[i + 1][0], fraction = static_cast<double>(part) / parts;
            addSample(logarithmic && from > 0 ? from * std::pow(to / from, fraction)
                                              : from + (to - from) * fraction);
        }
    }
    addSample(last + margin(last));
    return rows;
}

// Returns the rows of a categorical colour map. Each category is a narrow plateau, and the values
// in between get the colour of NaN.
std::vector<double> listCategories(vtkColorTransferFunction *color)
{
    std::vector<double> rows;
    for (vtkIdType i = 0; i < color->GetNumberOfAnnotatedValues(); i++) {
        bool isNumber = false;
        double value = color->GetAnnotatedValue(i).ToDouble(&isNumber), rgba[4];
        color->GetIndexedColor(i, rgba);
        double width = value == std::round(value) ? 0.25 : 0.01 * std::min(std::abs(value), 1.0);
        for (int side = -1; isNumber && side <= 1; side += 2) {
            addRow<3>(rows, value + side * width, rgba);
            addRow<3>(rows, value + side * width * 1.5, color->GetNanColor());
        }
    }
    return rows;
}
} // namespace

const std::vector<double> &TransferFunctionRows::of(vtkPiecewiseFunction *opacity)
{
    if (std::exchange(this->time, opacity->GetMTime()) != opacity->GetMTime())
        this->rows = sample<1>(opacity, !opacity->GetUseLogScale(), opacity->GetUseLogScale());
    return this->rows;
}

const std::vector<double> &TransferFunctionRows::of(vtkColorTransferFunction *color)
{
    if (std::exchange(this->time, color->GetMTime()) == color->GetMTime())
        return this->rows;
    bool logarithmic = color->GetScale() == VTK_CTF_LOG10;
    if (color->GetIndexedLookup() && color->GetNumberOfAnnotatedValues() > 0)
        this->rows = listCategories(color);
    else
        this->rows =
            sample<3>(color, color->GetColorSpace() == VTK_CTF_RGB && !logarithmic, logarithmic);
    return this->rows;
}
} // namespace trocar
