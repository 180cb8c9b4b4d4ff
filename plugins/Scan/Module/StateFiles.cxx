#include "StateFiles.h"

#include "Common/pipeline/Proxies.h"

#include <vtkPVXMLElement.h>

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
