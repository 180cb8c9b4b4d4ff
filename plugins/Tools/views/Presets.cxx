#include "Tools/views/Presets.h"

#include "Common/pipeline/Modality.h"
#include "Tools/views/Views.h"
#include "anatomy/tissues.h"

#include <vtkPVDataInformation.h>

#include <utility>

namespace trocar
{
namespace
{
// The scan has the last preset as this annotation, so that a state file keeps it.
constexpr const char *presetKey = "TrocarPreset";

// ParaView's colour points are a value, red, green and blue. Its opacity points are a value, an
// opacity, a midpoint and a sharpness.
constexpr int numbersPerPoint = 4;

void setColors(vtkSMProxy *display, const Numbers &points)
{
    setProperties(proxyOf(display, "LookupTable"), {{"AutomaticRescaleRangeMode", "Never"},
                                                    {"ColorSpace", "RGB"},
                                                    {"VectorMode", "Component"},
                                                    {"Discretize", 0.0},
                                                    {"ScalarRangeInitialized", 1.0},
                                                    {"RGBPoints", points}});
}

void setWindow(vtkSMProxy *slice, const NamedArray &array, const Numbers &window, bool inverted)
{
    // The slice needs a colour map apart from the volume's. Clearing its array makes colorBy()
    // fetch that map.
    if (numberOf(slice, "UseSeparateColorMap") == 0)
        setProperties(slice, {{"UseSeparateColorMap", 1.0},
                              {"ColorArrayName", NamedArray{array.association, ""}}});
    colorBy(slice, array);
    double low = inverted ? 1 : 0, high = 1 - low;
    setColors(slice, {window[0], low, low, low, window[1], high, high, high});
}

// Repeats the first point at the value `low` and the last at `high`, unless they are there already.
void extendRange(Numbers *points, double low, double high)
{
    Numbers first(points->begin(), points->begin() + numbersPerPoint);
    Numbers last(points->end() - numbersPerPoint, points->end());
    if (std::exchange(first[0], low) > low)
        points->insert(points->begin(), first.begin(), first.end());
    if (std::exchange(last[0], high) < high)
        points->insert(points->end(), last.begin(), last.end());
}

// `opacityPairs` has a value and an opacity for each point.
void setTransferFunctions(vtkSMProxy *display, Numbers colors, const Numbers &opacityPairs)
{
    constexpr double midpoint = 0.5, sharpness = 0; // these give straight lines
    Numbers opacities;
    for (size_t i = 0; i < opacityPairs.size(); i += 2)
        opacities.insert(opacities.end(),
                         {opacityPairs[i], opacityPairs[i + 1], midpoint, sharpness});
    // ParaView rescales the opacity function to the colours' range, so both have to span the same.
    double low = std::min(colors[0], opacities[0]);
    double high = std::max(colors.end()[-numbersPerPoint], opacities.end()[-numbersPerPoint]);
    extendRange(&colors, low, high);
    extendRange(&opacities, low, high);
    setColors(display, colors);
    setProperties(proxyOf(display, "ScalarOpacityFunction"),
                  {{"ScalarRangeInitialized", 1.0}, {"Points", opacities}});
}

bool hasTissueLabels(const Patient &patient)
{
    return patient.scan.data()->GetArrayInformation(tissueArrayName, patient.array().association) !=
           nullptr;
}

trc_preset corePresetFor(const Patient &patient, Preset preset)
{
    if (preset == Preset::Brain)
        return TRC_PRESET_CT_SOFT_TISSUE;
    if (preset == Preset::Lung && hasTissueLabels(patient))
        return TRC_PRESET_CT_PARENCHYMA;
    if (preset == Preset::Skin && hasTissueLabels(patient))
        return TRC_PRESET_CT_SURGERY;
    return static_cast<trc_preset>(preset);
}

// The skin passes through the values of lung, so the button Lung hides all other tissue.
Numbers tissueOpacitiesFor(Preset preset)
{
    Numbers rows;
    for (int label = 0; preset == Preset::Lung && label < TRC_TISSUE_LABELS; label++)
        rows.insert(rows.end(), {static_cast<double>(label), label == TRC_LABEL_LUNG ? 1.0 : 0.0});
    return rows;
}

vtkSmartPointer<vtkSMProxy> surveyFor(const Patient &patient, Preset preset)
{
    // The button MR stands for every scan that is not a CT, so the core chooses by modality.
    if (preset == Preset::MR)
        if (auto survey = patient.survey(TRC_PRESET_AUTO); textOf(survey, "Modality") != "CT")
            return survey;
    return patient.survey(corePresetFor(patient, preset));
}
} // namespace

Preset presetOf(const Patient &patient)
{
    if (int last = QString(patient.scan.source->GetAnnotation(presetKey)).toInt())
        return static_cast<Preset>(last);
    vtkSmartPointer<vtkSMProxy> automatic = patient.survey(TRC_PRESET_AUTO);
    if (textOf(automatic, "Modality") != "CT")
        return Preset::MR;
    if (numberOf(automatic, "Masked") == 0)
        return Preset::Skin;
    bool coreChoseBone = numbersOf(automatic, "ColorPoints") ==
                         numbersOf(surveyFor(patient, Preset::Bone), "ColorPoints");
    return coreChoseBone ? Preset::Bone : Preset::SoftTissue;
}

vtkSMProxy *applyPreset(const Patient &patient, Preset preset)
{
    vtkSmartPointer<vtkSMProxy> survey = surveyFor(patient, preset);
    if (numbersOf(survey, "ColorPoints").empty())
        throw Refusal{"The scan has no values to draw."};
    NamedArray array = patient.array();
    vtkSMViewProxy *view = volumeView();
    vtkSMProxy *display = displayOf(patient, view);
    colorBy(display, array);
    setTransferFunctions(display, numbersOf(survey, "ColorPoints"),
                         numbersOf(survey, "OpacityPoints"));
    const char *interpolation = numberOf(survey, "Nearest") != 0 ? "Nearest" : "Linear";
    // A shadow would make the uptake or the dose behind it look lower.
    bool glows = textOf(survey, "Modality") == "PET" || textOf(survey, "Modality") == "Dose";
    bool byTissue = preset == Preset::Skin || preset == Preset::Vessels;
    setProperties(display, {{"Representation", "Shear-Warp"},
                            {"BlendMode", "Composite"},
                            {"ScalarOpacityUnitDistance", 1.0},
                            {"InterpolationType", interpolation},
                            {"Shade", 1.0},
                            {"ShearWarpShadows", glows ? 0.0 : 1.0},
                            {"ShearWarpAmbientOcclusion", glows ? 0.0 : 0.6},
                            {"ShearWarpColorByTissue", byTissue ? 1.0 : 0.0},
                            {"ShearWarpTissueOpacities", tissueOpacitiesFor(preset)},
                            {"Ambient", glows ? 0.1 : 0.3},
                            {"Diffuse", 0.8},
                            {"Specular", 0.1},
                            {"SpecularPower", 20.0}});
    hideLegend(display, view);
    patient.scan.source->SetAnnotation(presetKey, std::to_string(static_cast<int>(preset)).c_str());
    for (vtkSMViewProxy *other : renderViews())
        for (vtkSMProxy *slice : visibleDisplays(other))
            if (isSlice(slice) && Patient::of(slice).scan == patient.scan)
                applyWindow(patient, slice);
    return display;
}

void applyWindow(const Patient &patient, vtkSMProxy *slice)
{
    const Numbers brainWindow = {0, 80}; // in Hounsfield units
    Preset preset = presetOf(patient);
    vtkSmartPointer<vtkSMProxy> survey = surveyFor(patient, preset);
    setWindow(slice, patient.array(),
              preset == Preset::Brain ? brainWindow : numbersOf(survey, "Window"),
              numberOf(survey, "Inverted") != 0);
}

void copyShading(vtkSMProxy *display, Settings *settings)
{
    copyProperties(
        display,
        {"Shade", "Ambient", "Diffuse", "Specular", "SpecularPower", "GradientOpacityPoints"},
        settings);
}
} // namespace trocar
