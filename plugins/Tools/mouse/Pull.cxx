#include "Tools/mouse/Pull.h"

#include "Tools/mouse/MarkPicker.h"

#include <utility>

namespace trocar
{
namespace
{
// The filter pads its output for the whole move that is asked for, however little the tissue gives.
// So a move is limited to this fraction of the scan's diagonal.
constexpr double longestMove = 0.3;

// Estimates the outward normal of the undeformed surface from four rays around the press. If any of
// them misses, the normal points at the viewer.
vtkVector3d surfaceNormal(const Press &press, const vtkVector3d &point)
{
    double pixelSize = press.dragAt(point, press.pixel + QPointF(1, 0)).Norm();
    double pixels = 2 * pickTolerance * press.diagonal / pixelSize;
    std::vector<Segment> rays;
    for (QPointF offset : {QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)})
        rays.push_back(rayThrough(press.view, press.pixel + pixels * offset));
    std::vector<std::optional<Hit>> hits = pick(press.display, rays).hits;
    const std::optional<Hit> &right = hits[0], &left = hits[1], &above = hits[2], &below = hits[3];
    if (!right || !left || !above || !below)
        return -press.ray.direction();
    return (right->rest - left->rest).Cross(above->rest - below->rest).Normalized();
}

class Pull : public Gesture
{
public:
    // Drags the pull in row `row` of `table`, whose tissue has already moved by `startMove`.
    Pull(Press press, Numbers table, size_t row, const vtkVector3d &startMove)
        : press(std::move(press)), table(std::move(table)), row(row), startMove(startMove)
    {
    }
    Pull(const Pull &) = delete;
    Pull &operator=(const Pull &) = delete;
    ~Pull() override
    {
        try {
            this->endPreview();
        } catch (...) { // the preview was refused too, so there is nothing to take back
        }
    }

    void move(QPointF pixel) override
    {
        vtkVector3d wanted =
            this->startMove + this->press.dragAt(this->grab + this->startMove, pixel);
        wanted = this->keptAboveSurface(wanted, rayThrough(this->press.view, pixel).direction());
        this->askedMove =
            wanted * std::min(1.0, longestMove * this->press.diagonal / wanted.Norm());
        this->setMove(this->askedMove);
        this->previewing = true;
        setUnrecorded(this->press.chainMail, {{pulls.property, this->table}});
        this->press.view->InteractiveRender();
    }

    // Stores the move that the tissue achieved, which may be shorter than the one asked for.
    QString finish() override
    {
        if (!this->previewing)
            throw Refusal{"Hold the button down, and drag the tissue."};
        std::vector<vtkVector3d> achieved = pick(this->press.display, {}).achievedMoves;
        if (this->row >= achieved.size())
            return {}; // the filter has reported why it failed
        this->setMove(achieved[this->row]);
        this->endPreview();
        UndoScope undo(pulls.noun);
        setProperties(this->press.chainMail, {{pulls.property, this->table}});
        double shortfall = (achieved[this->row] - this->askedMove).Norm();
        if (shortfall > pickTolerance * this->press.diagonal)
            return "The tissue is taut. To move it further, cut around it and release it from the "
                   "bone.";
        return {};
    }

private:
    // If a move would sink the tissue into the body, this brings it back along the view ray, so
    // that it stays under the cursor.
    [[nodiscard]] vtkVector3d keptAboveSurface(const vtkVector3d &wanted,
                                               const vtkVector3d &viewDirection) const
    {
        constexpr double leastCosine = 0.7; // limits the correction at a grazing angle
        double sunk = -wanted.Dot(this->normal);
        double cosine = std::max(-viewDirection.Dot(this->normal), leastCosine);
        return sunk > 0 ? wanted - viewDirection * (sunk / cosine) : wanted;
    }

    void setMove(const vtkVector3d &move)
    {
        size_t first = this->row * pulls.columns + offsetof(trc_pull, move) / sizeof(double);
        for (int axis = 0; axis < 3; axis++)
            this->table[first + axis] = roundToScale(move[axis], this->press.diagonal);
    }

    // Puts the filter's table back as it was, which is also the state that undo has to return to.
    void endPreview()
    {
        if (std::exchange(this->previewing, false))
            setUnrecorded(this->press.chainMail, {{pulls.property, this->tableBefore}});
    }

    Press press;
    Numbers table, tableBefore = numbersOf(press.chainMail, pulls.property);
    size_t row;
    vtkVector3d startMove, askedMove{0, 0, 0};
    vtkVector3d grab{rowAt<trc_pull>(table, row).grab}; // in the undeformed scan
    vtkVector3d normal = surfaceNormal(press, grab);
    bool previewing = false;
};
} // namespace

std::unique_ptr<Gesture> beginPull(const Press &press)
{
    if (numberOf(press.chainMail, "Progress") != 1)
        throw Refusal{"The pulls are scaled down. Set the filter's Progress to 1."};
    if (std::optional<Mark> old = markAt(press, &pulls))
        return std::make_unique<Pull>(press, numbersOf(press.chainMail, pulls.property),
                                      old->firstRow, press.achievedMoves[old->firstRow]);
    if (!press.hit)
        return nullptr;
    if (press.hit->pinned)
        throw Refusal{"That is pinned, or is the bone that holds the scan. Pull soft tissue, or "
                      "cut the bone free."};
    const vtkVector3d &grab = press.hit->rest;
    trc_pull pull = {{grab[0], grab[1], grab[2]}, {0, 0, 0}, gripRadius * press.diagonal};
    Numbers table = tableWithRows(press.chainMail, pulls, flatten(&pull));
    size_t lastRow = table.size() / pulls.columns - 1;
    return std::make_unique<Pull>(press, table, lastRow, press.hit->seen - grab);
}
} // namespace trocar
