#include "StateFiles.h"

#include "Common/Proxies.h"

#include <vtkPVXMLElement.h>

#include <string_view>

namespace trocar
{
namespace
{
void removeChoices(vtkPVXMLElement *element)
{
    if (std::string_view(element->GetAttributeOrEmpty("type")) == "ScanReader")
        for (unsigned i = 0; i < element->GetNumberOfNestedElements(); i++) {
            vtkPVXMLElement *property = element->GetNestedElement(i);
            if (vtkPVXMLElement *domain = property->FindNestedElementByName("Domain"))
                domain->RemoveAllNestedElements();
        }
    for (unsigned i = 0; i < element->GetNumberOfNestedElements(); i++)
        removeChoices(element->GetNestedElement(i));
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
