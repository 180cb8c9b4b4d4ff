#include "StateFiles.h"

#include "Common/pipeline/Proxies.h"

#include <vtkPVXMLElement.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMProxy.h>
#include <vtkSMProxyLocator.h>

#include <string_view>
#include <vector>

namespace trocar
{
namespace
{
void removeChoices(vtkPVXMLElement *state)
{
    // Each element is paired with whether it lies inside a ScanReader.
    std::vector<std::pair<vtkPVXMLElement *, bool>> waiting = {{state, false}};
    while (!waiting.empty()) {
        auto [element, inReader] = waiting.back();
        waiting.pop_back();
        std::string_view name = element->GetAttributeOrEmpty("name");
        if (inReader && (name == "SeriesNames" || name == "list")) {
            element->RemoveAllNestedElements();
            element->RemoveAttribute("number_of_elements");
        }
        inReader |= std::string_view(element->GetAttributeOrEmpty("type")) == "ScanReader";
        for (unsigned i = 0; i < element->GetNumberOfNestedElements(); i++)
            waiting.emplace_back(element->GetNestedElement(i), inReader);
    }
}

// A state file of 0.2.0 has no ConvertToSUV, and its colour maps expect a PET in Bq/ml.
void keepBecquerels(const vtkSMProxyManager::LoadStateInformation &loaded)
{
    vtkPVXMLElement *state = loaded.RootElement->FindNestedElementByName("ServerManagerState");
    state = state ? state : loaded.RootElement;
    for (unsigned i = 0; i < state->GetNumberOfNestedElements(); i++) {
        vtkPVXMLElement *element = state->GetNestedElement(i);
        bool isOld = std::string_view(element->GetAttributeOrEmpty("type")) == "ScanReader";
        for (unsigned k = 0; isOld && k < element->GetNumberOfNestedElements(); k++)
            isOld = std::string_view(element->GetNestedElement(k)->GetAttributeOrEmpty("name")) !=
                    "ConvertToSUV";
        int id = 0;
        if (!isOld || !element->GetScalarAttribute("id", &id))
            continue;
        if (vtkSMProxy *reader = loaded.ProxyLocator->LocateProxy(id)) {
            vtkSMPropertyHelper(reader, "ConvertToSUV").Set(0);
            reader->UpdateVTKObjects();
        }
    }
}
} // namespace

bool watchStateFiles() noexcept
{
    if (!vtkSMProxyManager::IsInitialized())
        return false;
    observe(vtkSMProxyManager::GetProxyManager(), vtkCommand::SaveStateEvent,
            [](vtkObject *, unsigned long, void *, void *state) {
                removeChoices(
                    static_cast<vtkSMProxyManager::LoadStateInformation *>(state)->RootElement);
            });
    observe(vtkSMProxyManager::GetProxyManager(), vtkCommand::LoadStateEvent,
            [](vtkObject *, unsigned long, void *, void *loaded) {
                keepBecquerels(*static_cast<vtkSMProxyManager::LoadStateInformation *>(loaded));
            });
    return true;
}
} // namespace trocar
