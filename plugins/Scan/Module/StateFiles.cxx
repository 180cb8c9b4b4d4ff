#include "StateFiles.h"

#include "Common/Proxies.h"

#include <vtkPVXMLElement.h>

#include <string_view>

namespace trocar
{
namespace
{
void removeChoices(vtkPVXMLElement *element, bool inReader = false)
{
    auto has = [&](const char *attribute, std::string_view value) {
        return element->GetAttributeOrEmpty(attribute) == value;
    };
    if (inReader && (has("name", "SeriesNames") || has("name", "list"))) {
        element->RemoveAllNestedElements();
        element->RemoveAttribute("number_of_elements");
    }
    for (unsigned i = 0; i < element->GetNumberOfNestedElements(); i++)
        removeChoices(element->GetNestedElement(i), inReader || has("type", "ScanReader"));
}
} // namespace

bool keepSeriesOutOfStates() noexcept
{
    if (!vtkSMProxyManager::IsInitialized())
        return false;
    observe(vtkSMProxyManager::GetProxyManager(), vtkCommand::SaveStateEvent,
            [](vtkObject *, unsigned long, void *, void *state) {
                removeChoices(
                    static_cast<vtkSMProxyManager::LoadStateInformation *>(state)->RootElement);
            });
    return true;
}
} // namespace trocar
