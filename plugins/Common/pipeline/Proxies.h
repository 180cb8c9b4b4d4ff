// Lets a plugin react to proxies in the client. It uses no Qt, so it works in Python as in the GUI.
#ifndef TROCAR_COMMON_PIPELINE_PROXIES_H
#define TROCAR_COMMON_PIPELINE_PROXIES_H

#include <vtkCallbackCommand.h>
#include <vtkNew.h>
#include <vtkSMProxy.h>
#include <vtkSMProxyManager.h>

#include <cstring>

namespace trocar
{
inline void observe(vtkObject *subject, unsigned long event,
                    void (*callback)(vtkObject *, unsigned long, void *, void *))
{
    vtkNew<vtkCallbackCommand> command;
    command->SetCallback(callback);
    subject->AddObserver(event, command);
}

// Calls `onNewProxy` for each proxy that is registered from now on. Returns false in a process that
// has no proxy manager, such as a server.
template <void (*onNewProxy)(vtkSMProxy *)> bool watchNewProxies()
{
    if (!vtkSMProxyManager::IsInitialized())
        return false;
    observe(vtkSMProxyManager::GetProxyManager(), vtkCommand::RegisterEvent,
            [](vtkObject *, unsigned long, void *, void *data) {
                using Registered = vtkSMProxyManager::RegisteredProxyInformation;
                const auto *registered = static_cast<const Registered *>(data);
                if (registered->Type == Registered::PROXY && registered->Proxy->GetXMLName() &&
                    !std::strstr(registered->GroupName, "_prototypes"))
                    onNewProxy(registered->Proxy);
            });
    return true;
}
} // namespace trocar
#endif
