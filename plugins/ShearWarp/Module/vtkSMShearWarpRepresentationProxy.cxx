#include "vtkSMShearWarpRepresentationProxy.h"

#include "Common/pipeline/LabelTable.h"
#include "Common/pipeline/Modality.h"

#include <vtkCommand.h>
#include <vtkDataObject.h>
#include <vtkNew.h>
#include <vtkObjectFactory.h>
#include <vtkPVXMLElement.h>
#include <vtkSMArrayListDomain.h>
#include <vtkSMEnumerationDomain.h>
#include <vtkSMPVRepresentationProxy.h>
#include <vtkSMProperty.h>
#include <vtkSMPropertyGroup.h>
#include <vtkSMPropertyHelper.h>
#include <vtkVolumeMapper.h>

#include <string_view>

namespace
{
constexpr std::string_view shearWarp = "Shear-Warp";

bool hasDecoratorFor(vtkPVXMLElement *parent, std::string_view representation)
{
    for (unsigned i = 0; i < parent->GetNumberOfNestedElements(); i++)
        if (representation == parent->GetNestedElement(i)->GetAttributeOrEmpty("value"))
            return true;
    return false;
}

// Adds a hint that shows or hides a widget while the representation is Shear-Warp. All displays
// share their hints, so it may be there already.
void addDecorator(vtkPVXMLElement *parent, bool shown)
{
    if (hasDecoratorFor(parent, shearWarp))
        return;
    vtkNew<vtkPVXMLElement> decorator;
    decorator->SetName("PropertyWidgetDecorator");
    decorator->AddAttribute("type", "GenericDecorator");
    decorator->AddAttribute("mode", "visibility");
    decorator->AddAttribute("property", "Representation");
    decorator->AddAttribute("value", shearWarp.data());
    decorator->AddAttribute("inverse", shown ? "0" : "1");
    parent->AddNestedElement(decorator);
}

void showWhereverVolumeIs(vtkPVXMLElement *hint) // NOLINT(misc-no-recursion)
{
    if (std::string_view(hint->GetAttributeOrEmpty("type")) == "or" &&
        hasDecoratorFor(hint, "Volume"))
        addDecorator(hint, true);
    for (unsigned i = 0; i < hint->GetNumberOfNestedElements(); i++)
        showWhereverVolumeIs(hint->GetNestedElement(i));
}

void hide(vtkSMProperty *property)
{
    if (!property->GetHints()) {
        vtkNew<vtkPVXMLElement> hints;
        hints->SetName("Hints");
        property->SetHints(hints);
    }
    addDecorator(property->GetHints(), false);
}

void adaptPanel(vtkSMProxy *display)
{
    for (size_t i = 0; i < display->GetNumberOfPropertyGroups(); i++)
        if (vtkPVXMLElement *hints = display->GetPropertyGroup(i)->GetHints())
            showWhereverVolumeIs(hints);
    for (const char *name : {"VolumeRenderingMode", "GlobalIlluminationReach",
                             "VolumetricScatteringBlending", "VolumeAnisotropy"})
        if (vtkSMProperty *property = display->GetProperty(name))
            hide(property);
    display->GetProperty("Shade")->SetPanelVisibility("default");
    display->GetProperty("InterpolationType")->SetPanelVisibility("advanced");

    auto *blends = display->GetProperty("BlendMode")->FindDomain<vtkSMEnumerationDomain>();
    blends->AddEntry("Maximum", vtkVolumeMapper::MAXIMUM_INTENSITY_BLEND);
    blends->AddEntry("Minimum", vtkVolumeMapper::MINIMUM_INTENSITY_BLEND);
    blends->AddEntry("Average", vtkVolumeMapper::AVERAGE_INTENSITY_BLEND);
}

void chooseColorArray(vtkSMPVRepresentationProxy *display, vtkSMArrayListDomain *arrays)
{
    unsigned chosen = 0;
    for (unsigned i = arrays->GetNumberOfStrings(); i-- > 0;)
        if (std::string_view name = arrays->GetString(i);
            arrays->GetFieldAssociation(i) == vtkDataObject::POINT &&
            name != trocar::tissueArrayName && name != trocar::labelArrayName &&
            name != trocar::overlayArrayName)
            chosen = i;
    display->SetScalarColoring(arrays->GetString(chosen), arrays->GetFieldAssociation(chosen));
    // Transfer functions that the user or a state file has already set up stay as they are.
    vtkSMProxy *colors = vtkSMPropertyHelper(display, "LookupTable").GetAsProxy();
    if (colors && !vtkSMPropertyHelper(colors, "ScalarRangeInitialized").GetAsInt())
        display->RescaleTransferFunctionToDataRange(true);
}
} // namespace

vtkStandardNewMacro(vtkSMShearWarpRepresentationProxy);

void vtkSMShearWarpRepresentationProxy::CreateVTKObjects()
{
    bool wasCreated = this->ObjectsCreated;
    this->Superclass::CreateVTKObjects();
    vtkSMProxy *display = this->GetParentProxy();
    if (wasCreated || !this->ObjectsCreated || !display)
        return;
    adaptPanel(display);
    display->AddObserver(vtkCommand::UpdateEvent, this,
                         &vtkSMShearWarpRepresentationProxy::OnDisplayUpdated);
}

void vtkSMShearWarpRepresentationProxy::OnDisplayUpdated()
{
    auto *display = vtkSMPVRepresentationProxy::SafeDownCast(this->GetParentProxy());
    const char *representation = vtkSMPropertyHelper(display, "Representation").GetAsString();
    if (!representation || representation != shearWarp) {
        this->HasHadColors = false;
        return;
    }
    auto *arrays = display->GetProperty("ColorArrayName")->FindDomain<vtkSMArrayListDomain>();
    if (this->HasHadColors || arrays->GetNumberOfStrings() == 0)
        return;
    this->HasHadColors = true;
    if (!display->GetUsingScalarColoring())
        chooseColorArray(display, arrays);
}
