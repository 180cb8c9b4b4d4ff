#include "Tools/views/Slices.h"

#include "Tools/views/Grid.h"
#include "Tools/views/Measurements.h"
#include "Tools/views/OverlaySlices.h"
#include "Tools/views/Presets.h"
#include "Tools/views/Views.h"

#include <pqActiveObjects.h>
#include <pqCoreUtilities.h>
#include <pqObjectBuilder.h>
#include <pqUndoStack.h>
#include <vtkSMViewLayoutProxy.h>

namespace trocar
{
namespace
{
// Returns the view for slices, and creates it to the right of the volume if there is none.
vtkSMViewProxy *sliceView()
{
    for (vtkSMViewProxy *view : renderViews())
        if (view->HasAnnotation(sliceViewKey))
            return view;
    vtkSMViewProxy *volume = volumeView();
    pqObjectBuilder *builder = pqApplicationCore::instance()->getObjectBuilder();
    vtkSMViewProxy *view =
        builder->createView("RenderView", pqActiveObjects::instance().activeServer())
            ->getViewProxy();
    view->SetAnnotation(sliceViewKey, "1");
    if (vtkSMViewLayoutProxy *layout = vtkSMViewLayoutProxy::FindLayout(volume)) {
        int leftCell = layout->SplitHorizontal(layout->GetViewLocation(volume), 0.5);
        layout->AssignView(leftCell + 1, view);
    }
    setProperties(view, {{"InteractionMode", "2D"},
                         {"CameraParallelProjection", 1.0},
                         {"UseColorPaletteForBackground", 0.0},
                         {"Background", Numbers{0, 0, 0}}});
    // Qt has to give the view its size before a camera can be fitted to it.
    pqCoreUtilities::processEvents();
    return view;
}

struct GridDirection {
    int axis;
    vtkVector3d direction; // a unit vector along that axis, forwards or backwards
};

// Finds the grid direction that is nearest to `wanted`, on any axis but `excludedAxis`.
GridDirection nearestGridDirection(const Grid &grid, const vtkVector3d &wanted,
                                   int excludedAxis = -1)
{
    auto alignment = [&](int axis) {
        return axis == excludedAxis ? -1 : std::abs(grid.steps[axis].Normalized().Dot(wanted));
    };
    int axis = std::max({0, 1, 2}, [&](int a, int b) { return alignment(a) < alignment(b); });
    vtkVector3d forwards = grid.steps[axis].Normalized();
    return {axis, grid.steps[axis].Dot(wanted) < 0 ? -forwards : forwards};
}

struct SliceOrientation {
    int axis;                  // the grid axis that is normal to the slices
    vtkVector3d direction, up; // of the camera
};

SliceOrientation orientationOf(const Patient &patient, Plane plane)
{
    // Radiologists look at sagittal slices from the patient's left, at coronal ones from the front,
    // and at axial ones from the feet.
    const vtkVector3d right(-1, 0, 0), anterior(0, -1, 0), posterior(0, 1, 0), superior(0, 0, 1);
    const vtkVector3d directions[] = {right, posterior, superior};
    Grid grid = gridOf(patient);
    GridDirection ahead = nearestGridDirection(grid, directions[static_cast<int>(plane)]);
    GridDirection up =
        nearestGridDirection(grid, plane == Plane::Axial ? anterior : superior, ahead.axis);
    return {ahead.axis, ahead.direction, up.direction};
}
} // namespace

bool isSliceView(vtkSMViewProxy *view)
{
    return view->HasAnnotation(sliceViewKey) && findDisplay(view, isSlice);
}

void showSlices(const Patient &patient, Plane plane)
{
    auto [axis, direction, up] = orientationOf(patient, plane);
    UndoScope undo("Show Slices");
    vtkSMViewProxy *view = sliceView();
    vtkSMProxy *slice = show(patient.scan, view);
    IndexRange extent = extentOf(patient.scan, axis);
    setProperties(slice, {{"Representation", "Slice"},
                          {"SliceMode", sliceModes[axis]},
                          {"Slice", std::floor((extent.last - extent.first) / 2.0)}});
    applyWindow(patient, slice);
    showCurrentMeasurements(view);
    aimCamera(view, direction, up);
    showOverlaysOnSlice(view);
}

void aimAtSlice(vtkSMViewProxy *view)
{
    vtkSMProxy *slice = findDisplay(view, isSlice);
    for (Plane plane : {Plane::Axial, Plane::Coronal, Plane::Sagittal})
        if (auto [axis, direction, up] = orientationOf(Patient::of(slice), plane);
            axis == axisOf(slice))
            return aimCamera(view, direction, up);
}

QString scrollSlices(vtkSMViewProxy *view, int steps)
{
    vtkSMProxy *slice = findDisplay(view, isSlice);
    IndexRange extent = extentOf(inputOf(slice), axisOf(slice));
    double last = extent.last - extent.first; // a display counts its slices from 0
    double number = std::clamp(numberOf(slice, "Slice") + steps, 0.0, last);
    SCOPED_UNDO_EXCLUDE(); // like moving the camera, scrolling is not a step to undo
    setProperties(slice, {{"Slice", number}});
    showCurrentMeasurements(view);
    moveOverlaysToSlice(view);
    view->StillRender();
    return QString("Slice %1 of %2").arg(number + 1).arg(last + 1);
}
} // namespace trocar
