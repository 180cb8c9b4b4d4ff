#include "vtkRegionLabel.h"

#include "Common/mpi/Ranks.h"
#include "Common/pipeline/CoreRunner.h"

#include <vtkDoubleArray.h>
#include <vtkObjectFactory.h>
#include <vtkStringArray.h>
#include <vtkTable.h>

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <sstream>

namespace
{
// Formats `number` with at least three significant digits and no exponent.
std::string rounded(double number)
{
    std::ostringstream text;
    double digits =
        number != 0 && std::isfinite(number) ? std::floor(std::log10(std::abs(number))) + 1 : 3;
    text << std::fixed << std::setprecision(static_cast<int>(std::clamp(3 - digits, 0.0, 12.0)))
         << number;
    return text.str();
}

struct Region {
    double area, diameter, mean;
};

// Appends this rank's largest region to `found`, if it has any.
trc_status findLargest(vtkTable *table, std::vector<Region> *found, trc_error *error)
{
    if (table->GetNumberOfRows() == 0)
        return TRC_OK;
    auto column = [&](const char *name) {
        return vtkDoubleArray::SafeDownCast(table->GetColumnByName(name));
    };
    vtkDoubleArray *areas = column("Area"), *diameters = column("Diameter"),
                   *means = column("Mean");
    if (!areas || !diameters || !means)
        return trc_fail(error, TRC_INVALID,
                        "The table lacks Area, Diameter or Mean. Choose the second output of "
                        "Marching Squares.");
    vtkIdType row = std::max_element(areas->Begin(), areas->End()) - areas->Begin();
    found->push_back({areas->GetValue(row), diameters->GetValue(row), means->GetValue(row)});
    return TRC_OK;
}

std::string describe(const std::vector<Region> &regions)
{
    if (regions.empty())
        return "No region";
    Region largest = *std::max_element(regions.begin(), regions.end(),
                                       [](Region a, Region b) { return a.area < b.area; });
    return "Area " + rounded(largest.area) + " mm\u00B2\nLongest " + rounded(largest.diameter) +
           " mm\nMean " + rounded(largest.mean);
}
} // namespace

vtkStandardNewMacro(vtkRegionLabel);

int vtkRegionLabel::RequestData(vtkInformation *request, vtkInformationVector **inputs,
                                vtkInformationVector *outputs)
{
    trc_ranks *ranks = trocar::ranksOf(request, outputs);
    trocar::CoreRunner().run(this, outputs, ranks, [&](trc_error *error) {
        std::vector<Region> regions;
        TRC_TRY(findLargest(vtkTable::GetData(inputs[0]), &regions, error));
        TRC_TRY(trocar::allGather(ranks, &regions, error));
        bool measured =
            trc_ranks_any(ranks, vtkTable::GetData(inputs[0])->GetNumberOfColumns() > 0);
        vtkNew<vtkStringArray> text;
        text->SetName("Text");
        text->InsertNextValue(measured ? describe(regions) : "Not measured");
        vtkTable::GetData(outputs)->AddColumn(text);
        return TRC_OK;
    });
    return 1;
}
