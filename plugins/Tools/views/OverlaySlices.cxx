#include "Tools/views/OverlaySlices.h"

#include "Common/pipeline/LabelTable.h"
#include "Tools/views/Grid.h"
#include "Tools/views/Overlays.h"
#include "Tools/views/Views.h"

#include <vtkDataObject.h>
#include <vtkPVArrayInformation.h>
#include <vtkPVDataInformation.h>
#include <vtkSMPVRepresentationProxy.h>
#include <vtkSMTransferFunctionManager.h>

namespace trocar
{
namespace
{
// The filters have this annotation, so that a state file keeps them apart from the user's own.
constexpr const char *overlayKey = "TrocarOverlaySlice";
constexpr int washBands = 16;

Settings placeOf(vtkSMProxy *slice)
{
    double number = numberOf(slice, "Slice") + extentOf(inputOf(slice), axisOf(slice)).first;
    return {{"SliceAxis", static_cast<double>(axisOf(slice))},
            {"Slices", Numbers{number, number, 1}}};
}

// Returns the display of the filter that contours the slice's array `name`. It adds one if need be.
vtkSMProxy *showContours(vtkSMViewProxy *view, const char *name, Settings settings, double opacity)
{
    vtkSMProxy *slice = findDisplay(view, isSlice);
    const Port scan = inputOf(slice);
    vtkSMSourceProxy *filter = nullptr;
    for (vtkSMSourceProxy *each : consumersOf(scan.source, "MarchingSquares"))
        if (each->HasAnnotation(overlayKey) && arrayOf(each, "Scalars").name == name)
            filter = each;
    if (!filter) {
        const Settings place = placeOf(slice);
        settings.insert(settings.end(), place.begin(), place.end());
        settings.insert(
            settings.end(),
            {{"Input", scan},
             {"Scalars", NamedArray{arrayOf(slice, "ColorArrayName").association, name}},
             {"Measure", 0.0}});
        filter = addSource("filters", "MarchingSquares", settings, QString(name) + " on the slice");
        filter->SetAnnotation(overlayKey, "1");
    }
    setProperties(filter, placeOf(slice));
    vtkSMProxy *display = show({filter, 0}, view);
    // The contours lie just in front of the slice, which would otherwise hide them in patches.
    const vtkVector3d forwards = lineOfSight(view).Normalized() * (Patient{scan}.diagonal() / -1e4);
    setProperties(display, {{"Representation", "Surface"},
                            {translationName(display), forwards},
                            {"Opacity", opacity},
                            {"Ambient", 1.0},
                            {"Diffuse", 0.0}});
    return display;
}

void showTint(vtkSMViewProxy *view)
{
    vtkSMProxy *display = showContours(view, labelArrayName, {{"Mode", "Labels"}}, 0.4);
    colorByOwnColors(display, {vtkDataObject::CELL, "LabelColor"});
}

// A tint could be taken for a part of the wash, so labels are outlined beside one.
void showOutlines(vtkSMViewProxy *view)
{
    Numbers borders;
    for (const LegendEntry &entry : legendOf(Patient::of(findDisplay(view, isSlice))))
        borders.push_back(entry.label - 0.5);
    const Numbers green = {0.3, 1, 0.4};
    setProperties(showContours(view, labelArrayName, {{"Mode", "Lines"}, {"Values", borders}}, 1),
                  {{"ColorArrayName", NamedArray{vtkDataObject::POINT, ""}},
                   {"AmbientColor", green},
                   {"DiffuseColor", green},
                   {"LineWidth", 2.0}});
}

void showWash(vtkSMViewProxy *view, vtkPVDataInformation *scan)
{
    const double *range =
        scan->GetArrayInformation("OverlayRange", vtkDataObject::FIELD)->GetComponentRange(0);
    Numbers bands, points;
    for (int i = 0; i <= washBands; i++)
        bands.push_back(range[0] + (range[1] - range[0]) * i / washBands);
    bands.push_back(1e38); // the last band has all that is higher
    trc_overlay_color scale[TRC_GLOW_POINTS];
    trc_make_glow_scale(range, scale);
    for (const trc_overlay_color &point : scale)
        points.insert(points.end(), {point.value, point.color[0], point.color[1], point.color[2]});
    vtkSMProxy *display =
        showContours(view, overlayArrayName, {{"Mode", "Bands"}, {"Values", bands}}, 0.6);
    vtkNew<vtkSMTransferFunctionManager> manager;
    vtkSMProxy *colors = manager->GetColorTransferFunction(
        (display->GetGlobalIDAsString() + std::string("Value")).c_str(),
        view->GetSessionProxyManager());
    setProperties(colors, {{"AutomaticRescaleRangeMode", "Never"},
                           {"ColorSpace", "RGB"},
                           {"ScalarRangeInitialized", 1.0},
                           {"RGBPoints", points}});
    setProperties(display, {{"UseSeparateColorMap", 1.0},
                            {"ColorArrayName", NamedArray{vtkDataObject::CELL, "Value"}},
                            {"LookupTable", colors}});
    vtkSMPVRepresentationProxy::SafeDownCast(display)->SetScalarBarVisibility(view, true);
    vtkPVArrayInformation *unit = scan->GetArrayInformation("OverlayUnit", vtkDataObject::FIELD);
    const std::string title =
        unit && unit->GetNumberOfStringValues() > 0 ? unit->GetStringValue(0) : "";
    setProperties(manager->GetScalarBarRepresentation(colors, view),
                  {{"Title", title.c_str()}, {"ComponentTitle", ""}, {"AddRangeLabels", 0.0}});
}
} // namespace

void showOverlaysOnSlice(vtkSMViewProxy *view)
{
    vtkPVDataInformation *scan = inputOf(findDisplay(view, isSlice)).data();
    auto has = [&](const char *array, const char *field) {
        return scan->GetArrayInformation(array, vtkDataObject::POINT) &&
               scan->GetArrayInformation(field, vtkDataObject::FIELD);
    };
    const bool hasWash = has(overlayArrayName, "OverlayRange");
    if (has(labelArrayName, "LabelNames"))
        hasWash ? showOutlines(view) : showTint(view);
    if (hasWash)
        showWash(view, scan);
}

bool moveOverlaysToSlice(vtkSMViewProxy *view)
{
    vtkSMProxy *slice = findDisplay(view, isSlice);
    const Settings place = placeOf(slice);
    bool hasMoved = false;
    for (vtkSMSourceProxy *filter : consumersOf(inputOf(slice).source, "MarchingSquares"))
        if (filter->HasAnnotation(overlayKey) &&
            (numberOf(filter, "SliceAxis") != axisOf(slice) ||
             numbersOf(filter, "Slices") != std::get<Numbers>(place[1].value))) {
            setProperties(filter, place);
            hasMoved = true;
        }
    return hasMoved;
}
} // namespace trocar
