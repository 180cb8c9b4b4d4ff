#include "Patient.h"

#include <pqActiveObjects.h>
#include <vtkDataObject.h>
#include <vtkPVArrayInformation.h>
#include <vtkPVDataInformation.h>
#include <vtkPVDataSetAttributesInformation.h>
#include <vtkPVVersion.h>

namespace trocar
{
namespace
{
bool isScan(Port port)
{
    for (const char *other : {"ChainMail", "ShearWarpImage", "RayTrace"})
        if (is(port.source, other))
            return false;
    return port.data()->GetDataSetType() == VTK_IMAGE_DATA && port.data()->GetNumberOfPoints() > 0;
}

Patient upstreamOf(Port port)
{
    Patient found;
    for (; port.source && !isScan(port); port = inputOf(port.source))
        found.chainMail =
            is(port.source, "ChainMail") && !found.chainMail ? port.source : found.chainMail;
    found.scan = port;
    for (vtkSMSourceProxy *consumer : consumersOf(port.source, "ChainMail"))
        if (!found.chainMail && inputOf(consumer) == port)
            found.chainMail = consumer;
    return found;
}
} // namespace

Patient Patient::current()
{
    pqOutputPort *active = pqActiveObjects::instance().activePort();
    if (active && active->getSource()->modifiedState() == pqProxy::UNINITIALIZED)
        throw Refusal{"Press Apply first."};
    Patient selected = active ? upstreamOf({active->getSource()->getSourceProxy(),
                                            static_cast<unsigned>(active->getPortNumber())})
                              : Patient{};
    Patient shown;
    for (vtkSMViewProxy *view : renderViews())
        for (vtkSMProxy *display : visibleDisplays(view)) {
            Patient found = of(display);
            if (selected.scan.source && found.scan == selected.scan)
                return selected;
            shown = shown.scan.source ? shown : found;
        }
    if (shown.scan.source || selected.scan.source)
        return shown.scan.source ? shown : selected;
    throw Refusal{"Open a scan first."};
}

Patient Patient::of(vtkSMProxy *display)
{
    return upstreamOf(inputOf(display));
}

Array Patient::array() const
{
    for (vtkSMViewProxy *view : renderViews())
        for (vtkSMProxy *display : visibleDisplays(view))
            if ((inputOf(display) == this->scan || inputOf(display) == this->result()) &&
                !arrayOf(display, "ColorArrayName").name.empty())
                return arrayOf(display, "ColorArrayName");
    for (int association : {vtkDataObject::POINT, vtkDataObject::CELL}) {
        vtkPVDataSetAttributesInformation *arrays =
            this->scan.data()->GetAttributeInformation(association);
        vtkPVArrayInformation *scalars = arrays->GetAttributeInformation(0);
        if (arrays->GetNumberOfArrays() > 0)
            return {association, (scalars ? scalars : arrays->GetArrayInformation(0))->GetName()};
    }
    throw Refusal{"The image has no values."};
}

double Patient::size() const
{
    const double *bounds = this->scan.data()->GetBounds();
    return std::hypot(bounds[1] - bounds[0], bounds[3] - bounds[2], bounds[5] - bounds[4]);
}

vtkSmartPointer<vtkSMProxy> Patient::survey(int preset) const
{
    return ask("ScanSurvey", {{"Input", this->scan},
                              {"Scalars", this->array()},
                              {"Preset", static_cast<double>(preset)}});
}

double componentOf(vtkSMProxy *display)
{
    vtkSMProxy *colors = proxyOf(display, "LookupTable");
    return colors && numberOf(colors, "VectorMode") != 0 ? numberOf(colors, "VectorComponent") : -1;
}

bool isVolume(vtkSMProxy *display)
{
    std::string kind = textOf(display, "Representation");
    return (kind == "Shear-Warp" || kind == "Volume") && is(display, "UniformGridRepresentation") &&
           Patient::of(display).scan.source;
}

bool isSlice(vtkSMProxy *display)
{
    return textOf(display, "Representation") == "Slice" && Patient::of(display).scan.source;
}

vtkSMProxy *findDisplay(vtkSMViewProxy *view, bool (*test)(vtkSMProxy *))
{
    std::vector<vtkSMProxy *> visible = visibleDisplays(view);
    auto found = std::find_if(visible.rbegin(), visible.rend(), test);
    return found == visible.rend() ? nullptr : *found;
}

void checkUnmoved(vtkSMProxy *display)
{
    // ParaView 6 renames the first, and objects to being asked for it.
    const char *shift = display->GetProperty("Translation") ? "Translation" : "Position";
    if (numbersOf(display, shift) != Numbers{0, 0, 0} ||
        numbersOf(display, "Orientation") != Numbers{0, 0, 0} ||
        numbersOf(display, "Scale") != Numbers{1, 1, 1})
        throw Refusal{
            "The scan is not drawn where it is. Reset Transforming in its display properties."};
}

Numbers cropOf(vtkSMProxy *display)
{
    Numbers planes, origin = numbersOf(display, "CroppingOrigin"),
                    scale = numbersOf(display, "CroppingScale");
    vtkPVDataInformation *data = inputOf(display).data();
    for (int i = 0; numberOf(display, "UseCropping") != 0 && i < 6; i++) {
        // From 5.13 on, ParaView scales the extent as if it were in the world.
        constexpr bool byExtent = PARAVIEW_VERSION_MAJOR > 5 || PARAVIEW_VERSION_MINOR >= 13;
        double side = byExtent ? data->GetExtent()[i] : data->GetBounds()[i];
        planes.push_back(origin[i / 2] + side * scale[i / 2]);
    }
    return planes;
}
} // namespace trocar
