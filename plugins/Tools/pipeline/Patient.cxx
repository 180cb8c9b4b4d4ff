#include "Tools/pipeline/Patient.h"

#include <pqActiveObjects.h>
#include <vtkDataObject.h>
#include <vtkDataSetAttributes.h>
#include <vtkPVArrayInformation.h>
#include <vtkPVDataInformation.h>
#include <vtkPVDataSetAttributesInformation.h>
#include <vtkPVVersion.h>

namespace trocar
{
namespace
{
// Any image counts as a scan, except a deformed volume or a rendered picture.
bool isScan(Port port)
{
    for (const char *type : {"ChainMail", "ShearWarpImage", "RayTrace"})
        if (hasType(port.source, type))
            return false;
    return port.data()->GetDataSetType() == VTK_IMAGE_DATA && port.data()->GetNumberOfPoints() > 0;
}

// Walks upstream to the first scan. The patient's ChainMail filter is the first one on the way, or
// else any that reads that scan.
Patient patientUpstreamOf(Port port)
{
    Patient found;
    for (; port.source && !isScan(port); port = inputOf(port.source))
        if (!found.chainMail && hasType(port.source, "ChainMail"))
            found.chainMail = port.source;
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
    Patient selected, firstShown;
    if (active)
        selected = patientUpstreamOf({active->getSource()->getSourceProxy(),
                                      static_cast<unsigned>(active->getPortNumber())});
    for (vtkSMViewProxy *view : renderViews())
        for (vtkSMProxy *display : visibleDisplays(view)) {
            Patient shown = of(display);
            if (selected.scan.source && shown.scan == selected.scan)
                return selected;
            if (!firstShown.scan.source)
                firstShown = shown;
        }
    if (firstShown.scan.source)
        return firstShown;
    if (selected.scan.source)
        return selected;
    throw Refusal{"Open a scan first."};
}

Patient Patient::of(vtkSMProxy *consumer)
{
    return patientUpstreamOf(inputOf(consumer));
}

NamedArray Patient::array() const
{
    for (vtkSMViewProxy *view : renderViews())
        for (vtkSMProxy *display : visibleDisplays(view))
            if ((inputOf(display) == this->scan || inputOf(display) == this->result()) &&
                !arrayOf(display, "ColorArrayName").name.empty())
                return arrayOf(display, "ColorArrayName");
    for (int association : {vtkDataObject::POINT, vtkDataObject::CELL}) {
        vtkPVDataSetAttributesInformation *arrays =
            this->scan.data()->GetAttributeInformation(association);
        vtkPVArrayInformation *scalars =
            arrays->GetAttributeInformation(vtkDataSetAttributes::SCALARS);
        if (arrays->GetNumberOfArrays() > 0)
            return {association, (scalars ? scalars : arrays->GetArrayInformation(0))->GetName()};
    }
    throw Refusal{"The image has no values."};
}

double Patient::diagonal() const
{
    const double *bounds = this->scan.data()->GetBounds();
    return std::hypot(bounds[1] - bounds[0], bounds[3] - bounds[2], bounds[5] - bounds[4]);
}

vtkSmartPointer<vtkSMProxy> Patient::survey(trc_preset preset) const
{
    return queryServer("ScanSurvey", {{"Input", this->scan},
                                      {"Scalars", this->array()},
                                      {"Preset", static_cast<double>(preset)}});
}

double componentOf(vtkSMProxy *display)
{
    vtkSMProxy *colors = proxyOf(display, "LookupTable");
    if (!colors || textOf(colors, "VectorMode") == "Magnitude")
        return -1;
    return numberOf(colors, "VectorComponent");
}

bool isVolume(vtkSMProxy *display)
{
    std::string representation = textOf(display, "Representation");
    return (representation == "Shear-Warp" || representation == "Volume") &&
           hasType(display, "UniformGridRepresentation") && Patient::of(display).scan.source;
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

void requireUntransformed(vtkSMProxy *display)
{
    if (numbersOf(display, translationName(display)) != Numbers{0, 0, 0} ||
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
        // From 5.13 on, ParaView scales the extent, in voxels, as if it were the world bounds.
        constexpr bool byExtent = PARAVIEW_VERSION_MAJOR > 5 || PARAVIEW_VERSION_MINOR >= 13;
        double side = byExtent ? data->GetExtent()[i] : data->GetBounds()[i];
        planes.push_back(origin[i / 2] + side * scale[i / 2]);
    }
    return planes;
}
} // namespace trocar
