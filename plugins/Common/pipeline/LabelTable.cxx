#include "Common/pipeline/LabelTable.h"

#include "Common/pipeline/Arrays.h"

#include <vtkCellData.h>
#include <vtkDoubleArray.h>
#include <vtkPolyData.h>
#include <vtkStringArray.h>

#include <algorithm>
#include <cmath>

namespace trocar
{
Label describeLabel(const LabelTable &table, int label)
{
    if (auto found = table.find(label); found != table.end())
        return found->second;
    Label made = {"Label " + std::to_string(label), {}, 1};
    trc_label_color(label, made.color.data());
    return made;
}

LabelTable readLabelTable(vtkDataObject *data)
{
    vtkFieldData *fields = data->GetFieldData();
    auto *names = vtkStringArray::SafeDownCast(fields->GetAbstractArray("LabelNames"));
    vtkDataArray *colors = fields->GetArray("LabelColors");
    LabelTable table;
    if (!names || !colors || colors->GetNumberOfComponents() != 5)
        return table;
    for (vtkIdType i = 0; i < std::min(names->GetNumberOfValues(), colors->GetNumberOfTuples());
         i++)
        if (const double *row = colors->GetTuple(i); row[0] >= 1 && row[0] <= TRC_MAX_LABEL)
            table[static_cast<int>(row[0])] = {
                names->GetValue(i), {row[1], row[2], row[3]}, row[4]};
    return table;
}

void addLabelTable(const LabelTable &table, vtkDataObject *data)
{
    if (table.empty())
        return;
    vtkNew<vtkStringArray> names;
    vtkNew<vtkDoubleArray> colors;
    names->SetName("LabelNames");
    colors->SetName("LabelColors");
    colors->SetNumberOfComponents(5);
    for (const auto &[number, label] : table) {
        const double row[] = {static_cast<double>(number), label.color[0], label.color[1],
                              label.color[2], label.opacity};
        names->InsertNextValue(label.name);
        colors->InsertNextTuple(row);
    }
    data->GetFieldData()->AddArray(names);
    data->GetFieldData()->AddArray(colors);
}

trc_status colorCellsByLabel(const LabelTable &table, const char *labels, vtkPolyData *cells,
                             trc_error *error)
{
    vtkDataArray *numbers = cells->GetCellData()->GetArray(labels);
    std::array<uint8_t, 3> *rows = nullptr;
    auto colors = newRows("LabelColor", VTK_UNSIGNED_CHAR, numbers->GetNumberOfTuples(), &rows);
    if (!colors)
        return trc_fail(error, TRC_NO_MEMORY, "Not enough memory for the labels' colours.");
    double previous = NAN;
    std::array<uint8_t, 3> bytes{};
    for (vtkIdType i = 0; i < numbers->GetNumberOfTuples(); rows[i++] = bytes) {
        double number = numbers->GetComponent(i, 0);
        if (std::exchange(previous, number) == number)
            continue;
        Label label = describeLabel(table, static_cast<int>(std::clamp(number, -1e9, 1e9)));
        for (int channel = 0; channel < 3; channel++)
            bytes[channel] = static_cast<uint8_t>(std::lround(255 * label.color[channel]));
    }
    cells->GetCellData()->AddArray(colors);
    return TRC_OK;
}
} // namespace trocar
