#include "Looks.h"

#include "Views.h"

namespace trocar
{
namespace
{
// On the scan, so that a state file keeps it.
constexpr const char *lastPreset = "TrocarPreset";

void setColors(vtkSMProxy *display, const Numbers &rows)
{
    edit(proxyOf(display, "LookupTable"), {{"AutomaticRescaleRangeMode", "Never"},
                                           {"ColorSpace", "RGB"},
                                           {"VectorMode", "Component"},
                                           {"Discretize", 0.0},
                                           {"ScalarRangeInitialized", 1.0},
                                           {"RGBPoints", rows}});
}

void setWindow(vtkSMProxy *slice, const Array &array, const Numbers &window, bool inverted)
{
    if (numberOf(slice, "UseSeparateColorMap") == 0)
        edit(slice,
             {{"UseSeparateColorMap", 1.0}, {"ColorArrayName", Array{array.association, ""}}});
    colorBy(slice, array);
    double low = inverted ? 1 : 0, high = 1 - low;
    setColors(slice, {window[0], low, low, low, window[1], high, high, high});
}

// ParaView stretches the opacity map to the colour map's range, so both have to span the same.
void setMaps(vtkSMProxy *display, Numbers colors, const Numbers &opacities)
{
    Numbers points;
    for (size_t row = 0; row < opacities.size(); row += 2)
        points.insert(points.end(), {opacities[row], opacities[row + 1], 0.5, 0});
    double low = std::min(colors[0], points[0]),
           high = std::max(colors.end()[-4], points.end()[-4]);
    for (Numbers *map : {&colors, &points}) {
        Numbers first(map->begin(), map->begin() + 4), last(map->end() - 4, map->end());
        if (std::exchange(first[0], low) > low)
            map->insert(map->begin(), first.begin(), first.end());
        if (std::exchange(last[0], high) < high)
            map->insert(map->end(), last.begin(), last.end());
    }
    setColors(display, colors);
    edit(proxyOf(display, "ScalarOpacityFunction"),
         {{"ScalarRangeInitialized", 1.0}, {"Points", points}});
}

vtkSmartPointer<vtkSMProxy> surveyFor(const Patient &patient, Preset preset)
{
    // The button MR stands for every scan that is not a CT.
    if (preset == Preset::MR)
        if (auto survey = patient.survey(0); textOf(survey, "Modality") != "CT")
            return survey;
    return patient.survey(static_cast<int>(preset == Preset::Brain ? Preset::SoftTissue : preset));
}

} // namespace

Preset presetOf(const Patient &patient)
{
    if (int last = QString(patient.scan.source->GetAnnotation(lastPreset)).toInt())
        return static_cast<Preset>(last);
    vtkSmartPointer<vtkSMProxy> survey = patient.survey(0);
    if (textOf(survey, "Modality") != "CT")
        return Preset::MR;
    if (numberOf(survey, "Masked") == 0)
        return Preset::Skin;
    bool bone = numbersOf(survey, "ColorPoints") ==
                numbersOf(surveyFor(patient, Preset::Bone), "ColorPoints");
    return bone ? Preset::Bone : Preset::SoftTissue;
}

vtkSMProxy *applyPreset(const Patient &patient, Preset preset)
{
    vtkSmartPointer<vtkSMProxy> survey = surveyFor(patient, preset);
    if (numbersOf(survey, "ColorPoints").empty())
        throw Refusal{"The scan has no values to draw."};
    Array array = patient.array();
    vtkSMViewProxy *view = volumeView();
    vtkSMProxy *display = displayOf(patient, view);
    colorBy(display, array);
    setMaps(display, numbersOf(survey, "ColorPoints"), numbersOf(survey, "OpacityPoints"));
    edit(display, {{"Representation", "Shear-Warp"},
                   {"BlendMode", 0.0},
                   {"ScalarOpacityUnitDistance", 1.0},
                   {"InterpolationType", numberOf(survey, "Nearest") != 0 ? 0.0 : 1.0},
                   {"Shade", 1.0},
                   {"Ambient", 0.1},
                   {"Diffuse", 0.8},
                   {"Specular", 0.1},
                   {"SpecularPower", 20.0}});
    hideLegend(display, view);
    patient.scan.source->SetAnnotation(lastPreset,
                                       std::to_string(static_cast<int>(preset)).c_str());
    for (vtkSMViewProxy *other : renderViews())
        for (vtkSMProxy *slice : visibleDisplays(other))
            if (isSlice(slice) && Patient::of(slice).scan == patient.scan)
                applyWindow(patient, slice);
    return display;
}

void applyWindow(const Patient &patient, vtkSMProxy *slice)
{
    Preset preset = presetOf(patient);
    vtkSmartPointer<vtkSMProxy> survey = surveyFor(patient, preset);
    setWindow(slice, patient.array(),
              preset == Preset::Brain ? Numbers{0, 80} : numbersOf(survey, "Window"),
              numberOf(survey, "Inverted") != 0);
}

void copyShading(vtkSMProxy *display, Settings *settings)
{
    copy(display,
         {"Shade", "Ambient", "Diffuse", "Specular", "SpecularPower", "GradientOpacityPoints"},
         settings);
}
} // namespace trocar
