#include "Tools/views/ViewRepair.h"

#include "Tools/views/Grid.h"
#include "Tools/views/Measurements.h"
#include "Tools/views/OverlaySlices.h"
#include "Tools/views/Slices.h"
#include "Tools/views/Views.h"

#include <pqApplicationCore.h>
#include <pqRenderView.h>
#include <pqServerManagerModel.h>
#include <pqUndoStack.h>
#include <vtkBoundingBox.h>
#include <vtkPVDataInformation.h>

namespace trocar
{
namespace
{
// The camera is lost if its focal point is outside the scan, or at the origin, as in a new view.
bool isCameraLost(vtkSMViewProxy *view, Port scan)
{
    vtkVector3d focalPoint = vectorOf(view, "CameraFocalPoint");
    return !vtkBoundingBox(scan.data()->GetBounds()).ContainsPoint(focalPoint.GetData()) ||
           focalPoint == vtkVector3d(0, 0, 0);
}

bool looksAtSliceObliquely(vtkSMViewProxy *view, vtkSMProxy *slice)
{
    vtkVector3d normal = gridOf(Patient::of(slice)).steps[axisOf(slice)].Normalized();
    return std::abs(lineOfSight(view).Normalized().Dot(normal)) < 0.999;
}

void repairAfterUndo()
{
    SCOPED_UNDO_EXCLUDE();
    for (vtkSMViewProxy *view : renderViews()) {
        if (isSliceView(view)) {
            vtkSMProxy *slice = findDisplay(view, isSlice);
            if (isCameraLost(view, Patient::of(slice).scan) || looksAtSliceObliquely(view, slice))
                aimAtSlice(view);
            showCurrentMeasurements(view);
        } else if (vtkSMProxy *volume = findDisplay(view, isVolume)) {
            // The camera on any other kind of image is the user's own business.
            Port scan = Patient::of(volume).scan;
            if (isCameraLost(view, scan) &&
                (hasType(scan.source, "ScanReader") || hasType(scan.source, "AddOverlay") ||
                 hasType(scan.source, "CleanScan")))
                aimFromFront(view);
        }
    }
}

void watchMeasurements(pqView *view)
{
    auto hideOthers = [view] {
        SCOPED_UNDO_EXCLUDE();
        vtkSMViewProxy *proxy = view->getViewProxy();
        if (!isSliceView(proxy))
            return;
        const bool hasMoved = moveOverlaysToSlice(proxy);
        if (hideOtherMeasurements(proxy) || hasMoved)
            view->render();
    };
    if (qobject_cast<pqRenderView *>(view))
        QObject::connect(view, &pqView::endRender, view, hideOthers, Qt::QueuedConnection);
}
} // namespace

void keepViewsRepaired(QObject *owner)
{
    pqApplicationCore *core = pqApplicationCore::instance();
    QObject::connect(core->getServerManagerModel(), &pqServerManagerModel::viewAdded, owner,
                     watchMeasurements);
    for (pqView *view : core->getServerManagerModel()->findItems<pqView *>())
        watchMeasurements(view);
    if (pqUndoStack *stack = core->getUndoStack())
        for (auto signal : {&pqUndoStack::undone, &pqUndoStack::redone})
            QObject::connect(stack, signal, owner, [] { runAndReportRefusal(repairAfterUndo); });
}
} // namespace trocar
