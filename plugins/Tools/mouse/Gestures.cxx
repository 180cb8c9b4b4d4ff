#include "Tools/mouse/Gestures.h"

#include "Tools/mouse/Cut.h"
#include "Tools/mouse/MarkPicker.h"
#include "Tools/mouse/Pull.h"
#include "Tools/mouse/Release.h"
#include "Tools/views/ChainMailDisplay.h"
#include "Tools/views/Measurements.h"
#include "Tools/views/Slices.h"

namespace trocar
{
namespace
{
// A gesture that ignores the drag, and runs its action when the button comes up.
class Click : public Gesture
{
public:
    explicit Click(std::function<QString()> action) : action(std::move(action)) {}
    QString finish() override { return this->action(); }

private:
    std::function<QString()> action;
};

std::unique_ptr<Gesture> beginErase(const Press &press)
{
    std::optional<Mark> found = markAt(press);
    if (!found)
        return nullptr;
    return std::make_unique<Click>([press, mark = *found] {
        removeMark(press.chainMail, mark);
        return "Erased " + mark.name() + ".";
    });
}

// A pin would send its tissue back to where it lies at rest. So tissue that has moved gets a pull
// to where it is now instead.
QString pin(const Press &press, const Hit &hit)
{
    vtkVector3d rest = hit.rest, moved = hit.seen - rest;
    double radius = gripRadius * press.diagonal;
    if (moved.Norm() < radius / 10) {
        trc_ball ball = {{rest[0], rest[1], rest[2]}, radius};
        addMark(press.chainMail, pins, flatten(&ball));
        return {};
    }
    trc_pull pull = {{rest[0], rest[1], rest[2]}, {moved[0], moved[1], moved[2]}, radius / 2};
    addMark(press.chainMail, pulls, flatten(&pull));
    return "That tissue has moved, so a pull holds it where it is.";
}

// Picks the tissue under `pixel`, after showing a ChainMail filter if the view has the plain scan.
Press pressOnVolume(vtkSMViewProxy *view, QPointF pixel)
{
    vtkSMProxy *display = findDisplay(view, isVolume);
    requireUntransformed(display);
    if (!hasType(inputOf(display).source, "ChainMail")) {
        UndoScope undo("Prepare to Cut");
        display = showChainMail(Patient::of(display), view);
    }
    Segment ray = rayThrough(view, pixel);
    PickResult picked = pick(display, {ray});
    return {view,  display, inputOf(display).source, Patient::of(display).diagonal(),
            pixel, ray,     picked.hits[0],          picked.achievedMoves};
}
} // namespace

std::unique_ptr<Gesture> beginGesture(Tool tool, vtkSMViewProxy *view, QPointF pixel,
                                      double cutDepth)
{
    if (tool == Tool::Erase && isSliceView(view))
        if (pqPipelineSource *region = measurementAt(view, rayThrough(view, pixel)))
            return std::make_unique<Click>([=] {
                removeMeasurement(region);
                return QString();
            });
    // Measure works on slices, and the other tools on volumes.
    if (tool == Tool::None || !findDisplay(view, tool == Tool::Measure ? isSlice : isVolume))
        return nullptr;
    if (tool == Tool::Measure)
        return std::make_unique<Click>([=] { return measure(view, rayThrough(view, pixel)); });
    Press press = pressOnVolume(view, pixel);
    // These two can pick a mark where there is no tissue.
    if (tool == Tool::Pull || tool == Tool::Erase)
        return tool == Tool::Pull ? beginPull(press) : beginErase(press);
    if (!press.hit)
        return nullptr;
    Hit hit = *press.hit;
    if (tool == Tool::Pin)
        return std::make_unique<Click>([=] { return pin(press, hit); });
    return tool == Tool::Cut ? beginCut(press, cutDepth) : beginRelease(press, hit);
}
} // namespace trocar
