#include "Tools/views/Measurements.h"

#include "Tools/views/Grid.h"
#include "Tools/views/Views.h"

#include <QSet>
#include <pqActiveObjects.h>
#include <pqApplicationCore.h>
#include <pqDeleteReaction.h>
#include <pqPipelineSource.h>
#include <pqServerManagerModel.h>
#include <vtkBoundingBox.h>
#include <vtkDataObject.h>
#include <vtkPVArrayInformation.h>
#include <vtkPVDataInformation.h>
#include <vtkSMSessionProxyManager.h>

namespace trocar
{
namespace
{
pqPipelineSource *itemOf(vtkSMProxy *source)
{
    return pqApplicationCore::instance()->getServerManagerModel()->findItem<pqPipelineSource *>(
        source);
}

vtkVector3d intersectSlice(vtkSMProxy *slice, const Segment &ray)
{
    Grid grid = gridOf({inputOf(slice)});
    vtkVector3d step = grid.steps[axisOf(slice)];
    return ray.intersectPlane(grid.origin + step * numberOf(slice, "Slice"), step);
}

// Returns false for a point that is not finite, too.
bool isInsideScan(const Patient &patient, const vtkVector3d &point)
{
    Grid grid = gridOf(patient);
    for (int axis = 0; axis < 3; axis++) {
        auto [first, last] = extentOf(patient.scan, axis);
        double index = (point - grid.origin).Dot(grid.steps[axis]) / grid.steps[axis].SquaredNorm();
        if (!(index > -0.5 && index < last - first + 0.5))
            return false;
    }
    return true;
}

// Returns true if the visibility changed.
bool setVisible(vtkSMSourceProxy *source, vtkSMViewProxy *view, bool visible)
{
    vtkSMProxy *display = view->FindRepresentation(source, 0);
    if (!display || (numberOf(display, "Visibility") != 0) == visible)
        return false;
    if (visible)
        show({source, 0}, view);
    else
        hide({source, 0}, view);
    return true;
}

// Returns true if any visibility changed.
bool updateVisibility(vtkSMViewProxy *view, bool showCurrent)
{
    vtkSMProxy *slice = findDisplay(view, isSlice);
    Port scan = inputOf(slice);
    double currentIndex = numberOf(slice, "Slice") + extentOf(scan, axisOf(slice)).first;
    bool changed = false;
    for (pqPipelineSource *item : measurementsOf(scan)) {
        vtkSMSourceProxy *region = item->getSourceProxy();
        if (!view->FindRepresentation(region, 0))
            continue;
        vtkPVArrayInformation *sliceIndices =
            region->GetDataInformation()->GetArrayInformation("Slice", vtkDataObject::CELL);
        if (!sliceIndices)
            continue;
        bool isCurrent = numberOf(region, "SliceAxis") == axisOf(slice) &&
                         sliceIndices->GetComponentRange(0)[0] == currentIndex;
        if (isCurrent && !showCurrent)
            continue;
        changed |= setVisible(region, view, isCurrent);
        for (vtkSMSourceProxy *label : consumersOf(region, "RegionLabel"))
            changed |= setVisible(label, view, isCurrent);
    }
    return changed;
}

// A label goes under a small region, so as not to hide it, and where a large one was clicked.
vtkVector3d labelPosition(vtkSMSourceProxy *region, vtkSMViewProxy *view,
                          const vtkVector3d &clicked)
{
    const double *bounds = region->GetDataInformation()->GetBounds();
    vtkVector3d low(bounds[0], bounds[2], bounds[4]), high(bounds[1], bounds[3], bounds[5]);
    vtkVector3d size = high - low, centre = (low + high) * 0.5, up = vectorOf(view, "CameraViewUp");
    double height =
        std::abs(up[0]) * size[0] + std::abs(up[1]) * size[1] + std::abs(up[2]) * size[2];
    double halfViewHeight = numberOf(view, "CameraParallelScale");
    bool isSmall = height < 0.7 * halfViewHeight;
    vtkVector3d onSlice = isSmall ? centre - up * (height / 2 + halfViewHeight / 30) : clicked;
    // The label lies just in front of the slice, which would otherwise hide it.
    return onSlice - lineOfSight(view).Normalized() * (halfViewHeight / 1e4);
}

void showMeasurement(vtkSMSourceProxy *region, vtkSMViewProxy *view, const vtkVector3d &clicked)
{
    const Numbers cyan = {0.2, 1, 0.9}, yellow = {1, 1, 0.4};
    vtkSMProxy *outline = show({region, 0}, view);
    setProperties(outline, {{"ColorArrayName", NamedArray{vtkDataObject::POINT, ""}},
                            {"Representation", "Surface"},
                            {"AmbientColor", cyan},
                            {"DiffuseColor", cyan},
                            {"Ambient", 1.0},
                            {"Diffuse", 0.0},
                            {"LineWidth", 2.0}});
    vtkVector3d position = labelPosition(region, view, clicked);
    vtkSMSourceProxy *label =
        addSource("filters", "RegionLabel", {{"Input", outputNamed(region, "Regions")}}, {});
    setProperties(show({label, 0}, view), {{"TextPropMode", "Billboard 3D Text"},
                                           {"BillboardPosition", position},
                                           {"Color", yellow},
                                           {"FontSize", 16.0},
                                           {"Bold", 1.0},
                                           {"Shadow", 1.0},
                                           {"DisplayOffset", Numbers{-60, 0}}});
}
} // namespace

QString measure(vtkSMViewProxy *view, const Segment &ray)
{
    vtkSMProxy *slice = findDisplay(view, isSlice);
    requireUntransformed(slice);
    Patient image = {inputOf(slice)};
    vtkVector3d seed = intersectSlice(slice, ray);
    if (!isInsideScan(image, seed))
        throw Refusal{"Click on the slice."};
    for (int axis = 0; axis < 3; axis++)
        seed[axis] = roundToScale(seed[axis], image.diagonal());
    Settings settings = {{"Input", image.scan},
                         {"Scalars", image.array()},
                         {"Component", componentOf(slice)},
                         {"Mode", "Region"},
                         {"SliceAxis", static_cast<double>(axisOf(slice))},
                         {"SeedPoint", seed}};
    // The slice's window runs from its first colour point to its last. Each point is four numbers.
    if (vtkSMProxy *colors = proxyOf(slice, "LookupTable"))
        if (Numbers points = numbersOf(colors, "RGBPoints"); !points.empty())
            settings.push_back({"Window", Numbers{points[0], points.end()[-4]}});
    UndoScope undo("Measure");
    std::string name = view->GetSessionProxyManager()->GetUniqueProxyName("sources", "Region");
    vtkSMSourceProxy *region = addSource("filters", "MarchingSquares", settings, name.c_str());
    region->UpdatePipeline();
    if (region->GetDataInformation()->GetNumberOfPoints() == 0) { // the filter has reported why
        pqDeleteReaction::deleteSources({itemOf(region)});
        return "Nothing was measured. Click in the middle of a region that has an edge.";
    }
    showMeasurement(region, view, seed);
    pqActiveObjects::instance().setActiveSource(itemOf(region));
    return "If the outline takes in too much or too little, change Tolerance in the Properties "
           "panel.";
}

std::vector<pqPipelineSource *> measurementsOf(Port scan)
{
    std::vector<pqPipelineSource *> found;
    if (scan.source)
        for (vtkSMSourceProxy *region : consumersOf(scan.source, "MarchingSquares"))
            if (textOf(region, "Mode") == "Region")
                found.push_back(itemOf(region));
    return found;
}

pqPipelineSource *measurementAt(vtkSMViewProxy *view, const Segment &ray)
{
    vtkSMProxy *slice = findDisplay(view, isSlice);
    vtkVector3d clicked = intersectSlice(slice, ray);
    pqPipelineSource *smallest = nullptr;
    double smallestDiagonal = INFINITY;
    for (pqPipelineSource *region : measurementsOf(inputOf(slice))) {
        vtkSMProxy *outline = view->FindRepresentation(region->getSourceProxy(), 0);
        vtkBoundingBox box(region->getSourceProxy()->GetDataInformation()->GetBounds());
        if (!outline || numberOf(outline, "Visibility") == 0 || !box.IsValid())
            continue;
        box.Inflate(numberOf(view, "CameraParallelScale") / 50); // 1% of the view's height
        if (box.ContainsPoint(clicked.GetData()) && box.GetDiagonalLength() < smallestDiagonal) {
            smallestDiagonal = box.GetDiagonalLength();
            smallest = region;
        }
    }
    return smallest;
}

void removeMeasurement(pqPipelineSource *region)
{
    QList<pqPipelineSource *> consumers = region->getAllConsumers();
    for (pqPipelineSource *consumer : consumers)
        if (!hasType(consumer->getProxy(), "RegionLabel") || !consumer->getAllConsumers().isEmpty())
            throw Refusal{"Other filters use this measurement. Delete them first."};
    UndoScope undo("Erase " + region->getSMName());
    // ParaView orders a set for deletion by first outputs only, and the label reads the second. So
    // they are deleted one at a time.
    for (pqPipelineSource *label : consumers)
        pqDeleteReaction::deleteSources({label});
    pqDeleteReaction::deleteSources({region});
}

bool hideOtherMeasurements(vtkSMViewProxy *view)
{
    return updateVisibility(view, /*showCurrent=*/false);
}

void showCurrentMeasurements(vtkSMViewProxy *view)
{
    updateVisibility(view, /*showCurrent=*/true);
}
} // namespace trocar
