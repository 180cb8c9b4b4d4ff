#include "StructureSet.h"

#include "Common/pipeline/Arrays.h"
#include "HelperCalls.h"
#include "Scan.h"

#include <vtkCellData.h>
#include <vtkPolyData.h>

#include <algorithm>
#include <numeric>

namespace trocar
{
trc_status StructureSet::open(const std::string &path, trc_progress progress, trc_error *error)
{
    Message reply;
    TRC_TRY(exchangeWithHelper(Task::Structures, path, &reply, progress, error));
    this->labels = makeLabelTable(reply.take<LabelEntry>());
    this->frameOfReference = reply.take<uint64_t>()[0];
    this->outlines = reply.take<trc_outline>();
    this->coordinates = reply.take<double>();
    return TRC_OK;
}

trc_status StructureSet::write(vtkPolyData *output, trc_error *error) const
{
    const size_t count = this->outlines.size(), pointCount = this->coordinates.size() / 3;
    double(*positions)[3] = nullptr;
    vtkTypeInt64 *offsets = nullptr, *corners = nullptr;
    int *numbers = nullptr;
    auto positionArray = newRows("Points", VTK_DOUBLE, pointCount, &positions);
    auto offsetArray = newRows(nullptr, VTK_TYPE_INT64, count + 1, &offsets),
         cornerArray = newRows(nullptr, VTK_TYPE_INT64, pointCount + count, &corners),
         labelArray = newRows("Label", VTK_INT, count, &numbers);
    if (!positionArray || !offsetArray || !cornerArray || !labelArray)
        return trc_fail(error, TRC_NO_MEMORY,
                        "Not enough memory for the outlines. Close other data.");
    std::copy(this->coordinates.begin(), this->coordinates.end(), positions[0]);
    *offsets = 0;
    for (const trc_outline &outline : this->outlines) {
        vtkTypeInt64 *own = corners + *offsets;
        std::iota(own, own + outline.count, outline.first);
        own[outline.count] = own[0];
        offsets[1] = offsets[0] + outline.count + 1;
        offsets++;
        *numbers++ = outline.label;
    }
    vtkNew<vtkPoints> points;
    points->SetData(positionArray);
    vtkNew<vtkCellArray> lines;
    lines->SetData(offsetArray, cornerArray);
    output->SetPoints(points);
    output->SetLines(lines);
    output->GetCellData()->SetScalars(labelArray);
    addField(output, "Modality", "Labels");
    addField(output, "PatientSpace", "LPS");
    addLabelTable(this->labels, output);
    return colorCellsByLabel(this->labels, "Label", output, error);
}
} // namespace trocar
