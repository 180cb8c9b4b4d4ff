#include "Tools/mouse/MarkPicker.h"

namespace trocar
{
namespace
{
// Returns the distance from the press's ray to `point`, or infinity if that is deep in the tissue.
double distanceIfVisible(const Press &press, const vtkVector3d &point)
{
    double deepest = 4 * pickTolerance * press.diagonal;
    bool hidden = press.hit && (point - press.hit->seen).Dot(press.ray.direction()) > deepest;
    return hidden ? INFINITY : press.ray.distanceTo(point);
}

double distanceToPull(const Press &press, const Mark &mark)
{
    if (mark.firstRow >= press.achievedMoves.size())
        return INFINITY;
    vtkVector3d grab(rowAt<trc_pull>(mark.rows, 0).grab);
    return distanceIfVisible(press, grab + press.achievedMoves[mark.firstRow]);
}

// A press anywhere in a release counts as only just near enough, so that other marks in it win.
double distanceToRelease(const Press &press, const Mark &mark)
{
    auto ball = rowAt<trc_ball>(mark.rows, 0);
    double distance = distanceIfVisible(press, vtkVector3d(ball.centre));
    bool inside = distance < ball.radius + pickTolerance * press.diagonal;
    return inside ? 0.99 * pickTolerance * press.diagonal : INFINITY;
}

// A cut can be picked where it was drawn, or on the tissue beside it, wherever that has moved to.
double distanceToCut(const Press &press, const Mark &mark)
{
    double nearest = INFINITY;
    for (size_t row = 0; row < mark.rows.size() / incisions.columns; row++) {
        auto incision = rowAt<trc_incision>(mark.rows, row);
        Segment edge = {vtkVector3d(incision.start), vtkVector3d(incision.end)};
        nearest = std::min({nearest, distanceIfVisible(press, edge.from),
                            press.hit ? edge.distanceTo(press.hit->rest) : INFINITY});
    }
    return nearest;
}

double distanceToMark(const Press &press, const Mark &mark)
{
    if (mark.table == &pulls)
        return distanceToPull(press, mark);
    if (mark.table == &pins)
        return distanceIfVisible(press, vtkVector3d(rowAt<trc_ball>(mark.rows, 0).centre));
    if (mark.table == &releases)
        return distanceToRelease(press, mark);
    return distanceToCut(press, mark);
}
} // namespace

std::optional<Mark> markAt(const Press &press, const MarkTable *table)
{
    std::optional<Mark> nearest;
    double nearestDistance = pickTolerance * press.diagonal;
    for (const Mark &mark : marksOf(press.chainMail)) {
        double distance = distanceToMark(press, mark);
        if (distance < nearestDistance && (!table || mark.table == table)) {
            nearestDistance = distance;
            nearest = mark;
        }
    }
    return nearest;
}
} // namespace trocar
