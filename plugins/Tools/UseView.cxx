#include "Tools/UseView.h"

#include "Common/view/TransferFunctions.h"
#include "Tools/views/Presets.h"

#include <pqActiveObjects.h>
#include <vtkColorTransferFunction.h>
#include <vtkPiecewiseFunction.h>
#include <vtkSMProperty.h>
#include <vtkSMPropertyGroup.h>
#include <vtkSMRenderViewProxy.h>
#include <vtkSMSessionProxyManager.h>

#include <string_view>

namespace trocar
{
namespace
{
vtkSMProxy *activeFilter()
{
    pqPipelineSource *source = pqActiveObjects::instance().activeSource();
    return source ? source->getProxy() : nullptr;
}

// Chooses the view to copy from. It prefers one without slices, then one that shows the filter's
// input, then one that has shown it, and then the active one.
vtkSMViewProxy *viewFor(vtkSMProxy *filter)
{
    auto suitability = [&](vtkSMViewProxy *view) {
        Port input = inputOf(filter);
        vtkSMProxy *display = view->FindRepresentation(input.source, static_cast<int>(input.index));
        return std::tuple(!findDisplay(view, isSlice),
                          display && numberOf(display, "Visibility") != 0, display != nullptr);
    };
    std::vector<vtkSMViewProxy *> views = renderViews();
    if (views.empty())
        throw Refusal{"There is no Render View to take the camera from."};
    return *std::max_element(views.begin(), views.end(),
                             [&](auto *a, auto *b) { return suitability(a) < suitability(b); });
}

// Copies the properties in the filter's group "Camera", which are named as a view's are.
void copyCamera(vtkSMProxy *view, vtkSMProxy *filter, Settings *settings)
{
    for (size_t number = 0; number < filter->GetNumberOfPropertyGroups(); number++) {
        vtkSMPropertyGroup *group = filter->GetPropertyGroup(number);
        if (!group->GetXMLLabel() || std::string_view(group->GetXMLLabel()) != "Camera")
            continue;
        for (unsigned i = 0; i < group->GetNumberOfProperties(); i++)
            copyProperties(view, {group->GetProperty(i)->GetXMLName()}, settings);
    }
}

// Returns the points of one of the display's transfer functions, as ShearWarpImage takes them.
template <typename Function> Numbers pointsOf(vtkSMProxy *display, const char *name)
{
    vtkSMProxy *proxy = proxyOf(display, name);
    Function *function = proxy ? Function::SafeDownCast(proxy->GetClientSideObject()) : nullptr;
    return function ? TransferFunctionRows().of(function) : Numbers{};
}

// Copies the properties that a display has under the filter's names with a prefix.
void copyPrefixed(vtkSMProxy *display, const std::string &prefix,
                  std::initializer_list<const char *> names, Settings *settings)
{
    for (const char *name : names)
        settings->push_back({name, numbersOf(display, (prefix + name).c_str())});
}

void copyVolumeAppearance(vtkSMProxy *display, Settings *settings)
{
    copyShading(display, settings);
    if (textOf(display, "Representation") == "Shear-Warp")
        copyPrefixed(display, "ShearWarp",
                     {"Shadows", "AmbientOcclusion", "OcclusionDistance", "ColorByTissue",
                      "TissueColors", "TissueOpacities", "LabelColors", "OverlayColors"},
                     settings);
    Numbers crop = cropOf(display);
    // ShearWarpImage numbers these modes as displays do, but lacks the later ones.
    double blend = numberOf(display, "BlendMode");
    if (blend > TRC_BLEND_AVERAGE)
        blend = TRC_BLEND_COMPOSITE;
    double interpolation =
        std::min<double>(numberOf(display, "InterpolationType"), VTK_LINEAR_INTERPOLATION);
    settings->insert(
        settings->end(),
        {{"Scalars", arrayOf(display, "ColorArrayName")},
         {"Component", componentOf(display)},
         {"OpacityPoints", pointsOf<vtkPiecewiseFunction>(display, "ScalarOpacityFunction")},
         {"ColorPoints", pointsOf<vtkColorTransferFunction>(display, "LookupTable")},
         {"OpacityUnitDistance", numberOf(display, "ScalarOpacityUnitDistance")},
         {"BlendMode", blend},
         {"InterpolationType", interpolation},
         {"UseCropping", crop.empty() ? 0.0 : 1.0}});
    if (!crop.empty())
        settings->push_back({"CroppingBounds", crop});
}
} // namespace

bool canUseView()
{
    return hasType(activeFilter(), "ShearWarpImage") || hasType(activeFilter(), "RayTrace") ||
           hasType(activeFilter(), "MultiLight");
}

void useView()
{
    vtkSMProxy *filter = activeFilter();
    vtkSMViewProxy *view = viewFor(filter);
    vtkSMRenderViewProxy::SafeDownCast(view)->SynchronizeCameraProperties();
    Port input = inputOf(filter);
    vtkSMProxy *display = view->FindRepresentation(input.source, static_cast<int>(input.index));
    Settings settings;
    if (hasType(filter, "MultiLight")) {
        settings.push_back({"EyePosition", numbersOf(view, "CameraPosition")});
    } else {
        copyCamera(view, filter, &settings);
        settings.push_back({"ImageSize", numbersOf(view, "ViewSize")});
    }
    if (display && hasType(filter, "ShearWarpImage") && isVolume(display))
        copyVolumeAppearance(display, &settings);
    if (display && hasType(filter, "RayTrace")) {
        copyProperties(display,
                       {"Opacity", "Ambient", "Diffuse", "Specular", "SpecularPower", "Reflection",
                        "RefractiveIndex"},
                       &settings);
        settings.push_back({"Color", numbersOf(display, "DiffuseColor")});
        if (textOf(display, "Representation") == "Ray Traced")
            copyPrefixed(display, "RayTrace",
                         {"LampAngle", "AmbientOcclusion", "OcclusionDistance"}, &settings);
    }
    UndoScope undo("Use View");
    setProperties(filter, settings);
}
} // namespace trocar
