#include "Outlines.h"

#include "Common/mpi/Ranks.h"
#include "Common/pipeline/Arrays.h"
#include "base/statistics.h"

#include <vtkCellData.h>
#include <vtkPolyData.h>

#include <algorithm>

namespace trocar
{
namespace
{
// Collective.
trc_status findLabels(vtkPolyData *lines, trc_ranks *ranks, std::vector<int32_t> *numbers,
                      LabelTable *table, trc_error *error)
{
    vtkDataArray *labels = lines->GetCellData()->GetArray("Label");
    vtkDataArray *source = labels ? labels : lines->GetCellData()->GetArray("Value");
    std::vector<double> values(lines->GetNumberOfLines());
    for (vtkIdType i = 0; source && i < lines->GetNumberOfLines(); i++)
        if (double value = source->GetComponent(lines->GetNumberOfVerts() + i, 0);
            !std::isnan(value))
            values[i] = value;
    std::vector<double> distinct = labels ? std::vector<double>{} : values;
    distinct.resize(trc_sort_unique(distinct.data(), distinct.size()));
    TRC_TRY(allGather(ranks, &distinct, error));
    distinct.resize(trc_sort_unique(distinct.data(), distinct.size()));
    for (double value : values)
        numbers->push_back(static_cast<int32_t>(
            labels
                ? std::clamp(value, -1e9, 1e9)
                : static_cast<double>(trc_count_up_to(distinct.data(), distinct.size(), value))));
    *table = distinct.empty() ? readLabelTable(lines) : LabelTable{};
    for (int label = 1; label <= std::min<int>(static_cast<int>(distinct.size()), TRC_MAX_LABEL);
         label++)
        ((*table)[label] = describeLabel({}, label)).name =
            "Outline at " + vtkVariant(distinct[label - 1]).ToString();
    return TRC_OK;
}

// Collective.
trc_status gatherStructures(trc_structures *structures, trc_ranks *ranks, trc_error *error)
{
    trc_structures all{};
    std::unique_ptr<trc_structures, void (*)(trc_structures *)> owner(&all, trc_structures_free);
    const auto &[points, outlines] = *structures;
    TRC_TRY(
        trc_ranks_gather(ranks, points.items, points.count, sizeof(double[3]), &all.points, error));
    TRC_TRY(trc_ranks_gather(ranks, outlines.items, outlines.count, sizeof(trc_outline),
                             &all.outlines, error));
    auto *gathered = static_cast<trc_outline *>(all.outlines.items);
    for (size_t i = 1; i < all.outlines.count; i++)
        gathered[i].first = gathered[i - 1].first + gathered[i - 1].count;
    std::swap(all, *structures);
    return TRC_OK;
}
} // namespace

trc_status Outlines::read(vtkPolyData *lines, const trc_volume &grid, trc_ranks *ranks,
                          trc_error *error)
{
    std::vector<int32_t> numbers;
    TRC_TRY(findLabels(lines, ranks, &numbers, &this->labels, error));
    vtkSmartPointer<vtkDataArray> storage;
    if (!numbers.empty()) {
        const trc_polygons cells = viewCells(lines, lines->GetLines(), &storage);
        TRC_TRY(trc_structures_add(&this->structures, &cells, numbers.data(), &grid, error));
    }
    TRC_TRY(ranks ? gatherStructures(&this->structures, ranks, error) : TRC_OK);
    if (this->structures.outlines.count == 0)
        return trc_fail(error, TRC_INVALID,
                        "There are no outlines, and a mesh cannot stand for them. Use a structure "
                        "set, a label image, or Marching Squares in the mode Lines or Region.");
    return TRC_OK;
}
} // namespace trocar
