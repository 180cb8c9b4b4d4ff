#include "Tools/pipeline/Pipeline.h"

#include <pqActiveObjects.h>
#include <pqRenderView.h>
#include <pqServerManagerModel.h>
#include <pqUndoStack.h>
#include <vtkSMPVRepresentationProxy.h>
#include <vtkSMParaViewPipelineControllerWithRendering.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkSMTransferFunctionManager.h>

namespace trocar
{
namespace
{
vtkSmartPointer<vtkSMSourceProxy> newSource(const char *group, const char *type)
{
    vtkSMSessionProxyManager *manager = pqActiveObjects::instance().proxyManager();
    if (!manager || !manager->HasDefinition(group, type))
        throw Refusal{
            QString("There is no %1. Load all of Trocar's plugins, on the server too.").arg(type)};
    return vtk::TakeSmartPointer(vtkSMSourceProxy::SafeDownCast(manager->NewProxy(group, type)));
}
} // namespace

bool hasType(vtkSMProxy *proxy, const char *type)
{
    return proxy && std::string(proxy->GetXMLName()) == type;
}

Port outputNamed(vtkSMSourceProxy *source, const char *name)
{
    return {source, source->GetOutputPortIndex(name)};
}

std::vector<vtkSMSourceProxy *> consumersOf(vtkSMProxy *source, const char *type)
{
    std::vector<vtkSMSourceProxy *> found;
    for (unsigned i = 0; source && i < source->GetNumberOfConsumers(); i++)
        if (vtkSMProxy *consumer = source->GetConsumerProxy(i);
            hasType(consumer, type) &&
            source->GetSessionProxyManager()->GetProxyName("sources", consumer))
            found.push_back(vtkSMSourceProxy::SafeDownCast(consumer));
    return found;
}

vtkSMSourceProxy *addSource(const char *group, const char *type, const Settings &settings,
                            const QString &name)
{
    vtkSmartPointer<vtkSMSourceProxy> source = newSource(group, type);
    vtkNew<vtkSMParaViewPipelineController> controller;
    controller->PreInitializeProxy(source);
    setOnClient(source, settings);
    controller->PostInitializeProxy(source);
    controller->RegisterPipelineProxy(source, name.isEmpty() ? nullptr : name.toUtf8().data());
    return source;
}

vtkSmartPointer<vtkSMProxy> queryServer(const char *type, const Settings &settings)
{
    SCOPED_UNDO_EXCLUDE();
    vtkSmartPointer<vtkSMSourceProxy> query = newSource("misc", type);
    setUnrecorded(query, settings);
    query->UpdatePipeline();
    query->UpdatePropertyInformation();
    return query;
}

vtkSMProxy *show(Port port, vtkSMViewProxy *view)
{
    vtkNew<vtkSMParaViewPipelineControllerWithRendering> controller;
    return controller->Show(port.source, static_cast<int>(port.index), view);
}

void hide(Port port, vtkSMViewProxy *view)
{
    vtkNew<vtkSMParaViewPipelineControllerWithRendering> controller;
    controller->Hide(port.source, static_cast<int>(port.index), view);
}

void colorBy(vtkSMProxy *display, const NamedArray &array)
{
    // When a trace replays SetScalarColoring(), it also rescales the transfer functions. So the
    // call is left out if it would change nothing.
    NamedArray old = arrayOf(display, "ColorArrayName");
    if (old.name == array.name && old.association == array.association &&
        proxyOf(display, "LookupTable"))
        return;
    vtkSMPVRepresentationProxy::SafeDownCast(display)->SetScalarColoring(array.name.c_str(),
                                                                         array.association);
}

void colorByOwnColors(vtkSMProxy *display, const NamedArray &array)
{
    // ParaView looks for a colour map whenever it shows an array.
    vtkSMProxy *colorMap = vtkNew<vtkSMTransferFunctionManager>()->GetColorTransferFunction(
        array.name.c_str(), display->GetSessionProxyManager());
    setProperties(display,
                  {{"ColorArrayName", array}, {"LookupTable", colorMap}, {"MapScalars", 0.0}});
}

// ParaView 6 complains if it is asked for the old name.
const char *translationName(vtkSMProxy *display)
{
    return display->GetProperty("Translation") ? "Translation" : "Position";
}

std::vector<vtkSMProxy *> visibleDisplays(vtkSMViewProxy *view)
{
    std::vector<vtkSMProxy *> visible;
    vtkSMPropertyHelper all(view, "Representations");
    for (unsigned i = 0; i < all.GetNumberOfElements(); i++)
        if (vtkSMProxy *display = all.GetAsProxy(i);
            display && inputOf(display).source && numberOf(display, "Visibility") != 0)
            visible.push_back(display);
    return visible;
}

std::vector<vtkSMViewProxy *> renderViews()
{
    std::vector<vtkSMViewProxy *> views;
    pqActiveObjects &active = pqActiveObjects::instance();
    for (pqRenderView *view :
         pqApplicationCore::instance()->getServerManagerModel()->findItems<pqRenderView *>(
             active.activeServer()))
        if (!hasType(view->getProxy(), "PictureView"))
            views.insert(view == active.activeView() ? views.begin() : views.end(),
                         view->getViewProxy());
    return views;
}
} // namespace trocar
