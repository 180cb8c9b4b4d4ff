#include "Tools/views/Overlays.h"

#include "Tools/views/Presets.h"
#include "Tools/views/ShownPatient.h"
#include "Tools/views/Views.h"

#include <vtkPVDataInformation.h>
#include <vtkSMParaViewPipelineController.h>
#include <vtkSMPropertyHelper.h>

#include <algorithm>

namespace trocar
{
namespace
{
// A row of LabelColors, and one of LegendRows, is a label, a colour and one more number.
constexpr size_t rowLength = 5;

// Returns the display's LabelColors, if a view shows the patient's volume.
Numbers labelColorsOf(const Patient &patient)
{
    for (vtkSMViewProxy *view : renderViews())
        if (vtkSMProxy *display = findDisplay(view, isVolume);
            display && Patient::of(display).scan == patient.scan)
            return numbersOf(display, "ShearWarpLabelColors");
    return {};
}

// Returns where the label's row starts, or the size of `rows` if it has none.
size_t findRow(const Numbers &rows, double label)
{
    for (size_t first = 0; first + rowLength <= rows.size(); first += rowLength)
        if (rows[first] == label)
            return first;
    return rows.size();
}
} // namespace

bool addOverlay(Patient patient, vtkSMSourceProxy *source)
{
    vtkSMSourceProxy *overlay = addSource(
        "filters", "AddOverlay",
        {{"Input", patient.scan}, {"Scalars", patient.array()}, {"Source", Port{source, 0}}}, {});
    overlay->UpdatePipeline();
    if (overlay->GetDataInformation()->GetNumberOfPoints() == 0) {
        vtkNew<vtkSMParaViewPipelineController>()->UnRegisterProxy(overlay);
        return false;
    }
    // Skin would hide the overlay, unless the patient has been opened.
    Preset preset = presetOf(patient);
    preset = preset == Preset::Skin && !patient.chainMail ? Preset::Bone : preset;
    patient.scan = {overlay, 0};
    if (patient.chainMail)
        setProperties(patient.chainMail, {{"Input", patient.scan}});
    applyPreset(patient, preset);
    showPatient(patient);
    return true;
}

std::vector<LegendEntry> legendOf(const Patient &patient)
{
    std::vector<LegendEntry> legend;
    for (Port port = patient.scan; port.source && legend.empty(); port = inputOf(port.source)) {
        if (!hasType(port.source, "AddOverlay"))
            continue;
        port.source->UpdatePropertyInformation();
        const Numbers rows = numbersOf(port.source, "LegendRows"), chosen = labelColorsOf(patient);
        vtkSMPropertyHelper names(port.source, "LegendNames");
        for (unsigned i = 0;
             i < std::min<size_t>(names.GetNumberOfElements(), rows.size() / rowLength); i++) {
            const double *row = &rows[i * rowLength];
            const size_t own = findRow(chosen, row[0]);
            const double *look = own < chosen.size() ? &chosen[own] : row;
            legend.push_back({row[0], QString::fromUtf8(names.GetAsString(i)),
                              QColor::fromRgbF(look[1], look[2], look[3]), row[4], look[4] > 0});
        }
    }
    return legend;
}

// A label that is shown again gets back the colour and opacity that AddOverlay gave it.
void showLabels(const Patient &patient, const std::vector<LegendEntry> &entries, bool shown)
{
    UndoScope undo(shown ? "Show Labels" : "Hide Labels");
    Numbers rows = labelColorsOf(patient);
    for (const LegendEntry &entry : entries) {
        if (entry.isShown == shown)
            continue;
        if (auto first = rows.begin() + static_cast<ptrdiff_t>(findRow(rows, entry.label));
            first != rows.end())
            rows.erase(first, first + rowLength);
        if (!shown)
            rows.insert(rows.end(), {entry.label, entry.color.redF(), entry.color.greenF(),
                                     entry.color.blueF(), 0});
    }
    setProperties(displayOf(patient, volumeView()), {{"ShearWarpLabelColors", rows}});
}
} // namespace trocar
