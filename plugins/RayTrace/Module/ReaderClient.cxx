#include "ReaderClient.h"

#include "Common/pipeline/Proxies.h"

#include <vtkDataObject.h>
#include <vtkPVDataInformation.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMProxySelectionModel.h>
#include <vtkSMRenderViewProxy.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkSMSourceProxy.h>

#include <algorithm>
#include <string>
#include <string_view>

namespace trocar
{
namespace
{
void applyCamera(vtkObject *caller, unsigned long /*event*/, void * /*context*/, void *property)
{
    auto *reader = vtkSMSourceProxy::SafeDownCast(caller);
    if (!property || std::string_view(static_cast<const char *>(property)) != "ApplyCamera")
        return;
    vtkSMProxySelectionModel *views =
        reader->GetSessionProxyManager()->GetSelectionModel("ActiveView");
    auto *view = vtkSMRenderViewProxy::SafeDownCast(views ? views->GetCurrentProxy() : nullptr);
    if (!view) {
        vtkErrorWithObjectMacro(reader, "The camera needs a Render View. Make one active.");
        return;
    }
    reader->UpdatePipeline();
    reader->UpdatePropertyInformation();
    // SceneCamera is the position, focal point, view up and view angle. The first two are equal if
    // the file has no camera.
    double camera[10] = {};
    vtkSMPropertyHelper(reader, "SceneCamera").Get(camera, 10);
    if (std::equal(camera, camera + 3, camera + 3)) {
        view->ResetCamera();
    } else {
        vtkSMPropertyHelper(view, "CameraPosition").Set(camera, 3);
        vtkSMPropertyHelper(view, "CameraFocalPoint").Set(camera + 3, 3);
        vtkSMPropertyHelper(view, "CenterOfRotation").Set(camera + 3, 3);
        vtkSMPropertyHelper(view, "CameraViewUp").Set(camera + 6, 3);
        vtkSMPropertyHelper(view, "CameraViewAngle").Set(camera[9]);
        vtkSMPropertyHelper(view, "CameraParallelProjection").Set(0);
        view->UpdateVTKObjects();
    }
    if (view->GetInteractor())
        view->StillRender();
}

// Shows an NFF scene's array Color directly, and any other array through the colour map.
void chooseMapping(vtkObject *caller, unsigned long /*event*/, void * /*context*/, void *property)
{
    auto *display = vtkSMProxy::SafeDownCast(caller);
    if (!property || std::string_view(static_cast<const char *>(property)) != "ColorArrayName" ||
        display->GetSessionProxyManager()->GetInLoadXMLState())
        return;
    vtkSMPropertyHelper input(display, "Input");
    auto *source = vtkSMSourceProxy::SafeDownCast(input.GetAsProxy());
    vtkPVDataInformation *data =
        source ? source->GetDataInformation(input.GetOutputPort()) : nullptr;
    if (!data || !data->GetArrayInformation("NFFAmbient", vtkDataObject::FIELD))
        return;
    const char *name = vtkSMPropertyHelper(display, "ColorArrayName").GetInputArrayNameToProcess();
    vtkSMPropertyHelper(display, "MapScalars").Set(!name || std::string_view(name) != "Color");
    display->UpdateProperty("MapScalars");
}

void onNewProxy(vtkSMProxy *proxy)
{
    std::string_view name = proxy->GetXMLName();
    if (name == "NFFReader")
        observe(proxy, vtkCommand::UpdatePropertyEvent, applyCamera);
    if (name == "GeometryRepresentation" || name == "UnstructuredGridRepresentation") {
        observe(proxy, vtkCommand::PropertyModifiedEvent, chooseMapping);
        chooseMapping(proxy, 0, nullptr, std::string("ColorArrayName").data());
    }
}
} // namespace

bool watchReaders() noexcept
{
    return watchNewProxies<onNewProxy>();
}
} // namespace trocar
