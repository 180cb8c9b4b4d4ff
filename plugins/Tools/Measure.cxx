#include "Measure.h"

#include "Slices.h"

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

Point onSlice(vtkSMProxy *slice, const Segment &ray)
{
    std::array<Point, 4> grid = gridOf({inputOf(slice)});
    return ray.meet(grid[3] + grid[axisOf(slice)] * numberOf(slice, "Slice"), grid[axisOf(slice)]);
}

// True if that is a change.
bool setVisible(vtkSMSourceProxy *source, vtkSMViewProxy *view, bool visible)
{
    vtkSMProxy *display = view->FindRepresentation(source, 0);
    if (!display || (numberOf(display, "Visibility") != 0) == visible)
        return false;
    visible ? static_cast<void>(show({source, 0}, view)) : hide({source, 0}, view);
    return true;
}

void drawMeasurement(vtkSMSourceProxy *region, vtkSMViewProxy *view, const Point &clicked)
{
    const Numbers color = {0.2, 1, 0.9};
    vtkSMProxy *outline = show({region, 0}, view);
    edit(outline, {{"ColorArrayName", Array{vtkDataObject::POINT, ""}},
                   {"Representation", "Surface"},
                   {"AmbientColor", color},
                   {"DiffuseColor", color},
                   {"Ambient", 1.0},
                   {"Diffuse", 0.0},
                   {"LineWidth", 2.0}});
    // Under a small region, and where a large one was clicked.
    const double *bounds = region->GetDataInformation()->GetBounds();
    Point low = {{bounds[0], bounds[2], bounds[4]}}, high = {{bounds[1], bounds[3], bounds[5]}};
    Point up = Point::at(numbersOf(view, "CameraViewUp").data());
    double height = std::abs(up[0]) * (high - low)[0] + std::abs(up[1]) * (high - low)[1] +
                    std::abs(up[2]) * (high - low)[2];
    double scale = numberOf(view, "CameraParallelScale");
    Point centre = (low + high) * 0.5,
          ahead = (Point::at(numbersOf(view, "CameraFocalPoint").data()) -
                   Point::at(numbersOf(view, "CameraPosition").data()))
                      .unit();
    Point place = (height < 0.7 * scale ? centre - up * (height / 2 + scale / 30) : clicked) -
                  ahead * (scale / 1e4);
    vtkSMSourceProxy *label = addSource("filters", "RegionLabel", {{"Input", Port{region, 1}}}, {});
    edit(show({label, 0}, view), {{"TextPropMode", "Billboard 3D Text"},
                                  {"BillboardPosition", place.numbers()},
                                  {"Color", Numbers{1, 1, 0.4}},
                                  {"FontSize", 16.0},
                                  {"Bold", 1.0},
                                  {"Shadow", 1.0},
                                  {"DisplayOffset", Numbers{-60, 0}}});
}
} // namespace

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
    Point place = onSlice(slice, ray);
    pqPipelineSource *smallest = nullptr;
    double least = INFINITY;
    for (pqPipelineSource *region : measurementsOf(inputOf(slice))) {
        vtkSMProxy *outline = view->FindRepresentation(region->getSourceProxy(), 0);
        vtkBoundingBox box(region->getSourceProxy()->GetDataInformation()->GetBounds());
        if (!outline || numberOf(outline, "Visibility") == 0 || !box.IsValid())
            continue;
        box.Inflate(numberOf(view, "CameraParallelScale") / 50);
        if (box.ContainsPoint(place.data()) && box.GetDiagonalLength() < least)
            least = box.GetDiagonalLength(), smallest = region;
    }
    return smallest;
}

void removeMeasurement(pqPipelineSource *region)
{
    QList<pqPipelineSource *> all = region->getAllConsumers();
    for (pqPipelineSource *consumer : all)
        if (!is(consumer->getProxy(), "RegionLabel") || !consumer->getAllConsumers().isEmpty())
            throw Refusal{"Other filters use this measurement. Delete them first."};
    Step step("Erase " + region->getSMName());
    // Singly, since ParaView orders a set by the consumers of first outputs alone.
    for (pqPipelineSource *source : all << region)
        pqDeleteReaction::deleteSources({source});
}

bool matchMeasurements(vtkSMViewProxy *view, bool reveal)
{
    vtkSMProxy *slice = findDisplay(view, isSlice);
    Port scan = inputOf(slice);
    double number = numberOf(slice, "Slice") + *extentOf(scan, axisOf(slice));
    bool changed = false;
    for (pqPipelineSource *item : measurementsOf(scan)) {
        vtkSMSourceProxy *region = item->getSourceProxy();
        if (!view->FindRepresentation(region, 0))
            continue;
        vtkPVArrayInformation *own =
            region->GetDataInformation()->GetArrayInformation("Slice", vtkDataObject::CELL);
        bool here = own && numberOf(region, "SliceAxis") == axisOf(slice) &&
                    own->GetComponentRange(0)[0] == number;
        if (!own || (here && !reveal))
            continue;
        changed |= setVisible(region, view, here);
        for (vtkSMSourceProxy *label : consumersOf(region, "RegionLabel"))
            changed |= setVisible(label, view, here);
    }
    return changed;
}

QString measure(vtkSMViewProxy *view, const Segment &ray)
{
    vtkSMProxy *slice = findDisplay(view, isSlice);
    checkUnmoved(slice);
    Patient image = {inputOf(slice)};
    std::array<Point, 4> grid = gridOf(image);
    int axis = axisOf(slice);
    Point seed = onSlice(slice, ray);
    for (int other = 0; other < 3; other++) {
        double index = (seed - grid[3]).dot(grid[other]) / grid[other].dot(grid[other]);
        if (!(index > -0.5 &&
              index < extentOf(image.scan, other)[1] - extentOf(image.scan, other)[0] + 0.5))
            throw Refusal{"Click on the slice."};
    }
    for (double &number : seed)
        number = tidy(number, image.size());
    Settings settings = {{"Input", image.scan},
                         {"Scalars", image.array()},
                         {"Component", componentOf(slice)},
                         {"Mode", "Region"},
                         {"SliceAxis", static_cast<double>(axis)},
                         {"SeedPoint", seed.numbers()}};
    if (vtkSMProxy *colors = proxyOf(slice, "LookupTable"))
        if (Numbers points = numbersOf(colors, "RGBPoints"); !points.empty())
            settings.push_back({"Window", Numbers{points[0], points.end()[-4]}});
    Step step("Measure");
    std::string name = view->GetSessionProxyManager()->GetUniqueProxyName("sources", "Region");
    vtkSMSourceProxy *region = addSource("filters", "MarchingSquares", settings, name.c_str());
    region->UpdatePipeline();
    if (region->GetDataInformation()->GetNumberOfPoints() == 0) { // the filter has said why
        pqDeleteReaction::deleteSources({itemOf(region)});
        return "Nothing was measured. Click in the middle of a region that has an edge.";
    }
    drawMeasurement(region, view, seed);
    pqActiveObjects::instance().setActiveSource(itemOf(region));
    return "If the outline takes in too much or too little, change Tolerance in the Properties "
           "panel.";
}
} // namespace trocar
