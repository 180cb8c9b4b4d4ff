#include "Tools/views/Views.h"

#include <pqActiveObjects.h>
#include <pqApplicationCore.h>
#include <pqObjectBuilder.h>
#include <vtkSMPVRepresentationProxy.h>
#include <vtkSMRenderViewProxy.h>

namespace trocar
{
vtkSMViewProxy *volumeView()
{
    for (vtkSMViewProxy *view : renderViews())
        if (findDisplay(view, isVolume))
            return view;
    for (vtkSMViewProxy *view : renderViews())
        if (!findDisplay(view, isSlice) && !view->HasAnnotation(sliceViewKey))
            return view;
    pqObjectBuilder *builder = pqApplicationCore::instance()->getObjectBuilder();
    pqView *created = builder->createView("RenderView", pqActiveObjects::instance().activeServer());
    builder->addToLayout(created);
    return created->getViewProxy();
}

vtkSMProxy *displayOf(const Patient &patient, vtkSMViewProxy *view)
{
    for (Port port : {patient.result(), patient.scan})
        for (vtkSMProxy *display : visibleDisplays(view))
            if (inputOf(display) == port)
                return display;
    return show(patient.result(), view);
}

vtkVector3d lineOfSight(vtkSMViewProxy *view)
{
    return vectorOf(view, "CameraFocalPoint") - vectorOf(view, "CameraPosition");
}

void aimCamera(vtkSMViewProxy *view, const vtkVector3d &direction, const vtkVector3d &up)
{
    auto *renderView = vtkSMRenderViewProxy::SafeDownCast(view);
    setUnrecorded(view, {{"CameraPosition", -direction},
                         {"CameraFocalPoint", vtkVector3d(0, 0, 0)},
                         {"CameraViewUp", up}});
    renderView->ResetCamera(/*closest=*/true);
    renderView->SynchronizeCameraProperties();
    setProperties(view, {{"CenterOfRotation", vectorOf(view, "CameraFocalPoint")}});
}

void aimFromFront(vtkSMViewProxy *view)
{
    const vtkVector3d posterior(0, 1, 0), superior(0, 0, 1);
    aimCamera(view, posterior, superior);
}

void hideLegend(vtkSMProxy *display, vtkSMViewProxy *view)
{
    if (auto *colored = vtkSMPVRepresentationProxy::SafeDownCast(display);
        colored && colored->IsScalarBarVisible(view))
        colored->SetScalarBarVisibility(view, false);
}
} // namespace trocar
