#include "Tools/mouse/Release.h"

#include "Tools/mouse/RubberBand.h"
#include "Tools/pipeline/Marks.h"

#include <QLineF>

namespace trocar
{
namespace
{
// A drag of fewer pixels is a click, and gets the default radius.
constexpr double shortestDrag = 5;
constexpr double defaultRadius = 0.08; // as a fraction of the scan's diagonal

class Release : public Gesture
{
public:
    Release(Press press, const Hit &centre) : press(std::move(press)), centre(centre) {}

    void move(QPointF pixel) override
    {
        double pixels = QLineF(this->press.pixel, pixel).length();
        this->radius =
            pixels < shortestDrag ? 0 : this->press.dragAt(this->centre.seen, pixel).Norm();
        std::vector<QPointF> circle;
        for (int degrees = 0; degrees <= 360; degrees += 6)
            circle.push_back(this->press.pixel + QLineF::fromPolar(pixels, degrees).p2());
        this->rubberBand.draw(circle);
    }

    QString finish() override
    {
        const vtkVector3d &rest = this->centre.rest;
        trc_ball ball = {{rest[0], rest[1], rest[2]},
                         this->radius > 0 ? this->radius : defaultRadius * this->press.diagonal};
        addMark(this->press.chainMail, releases, flatten(&ball));
        return {};
    }

private:
    Press press;
    Hit centre;
    double radius = 0;
    RubberBand rubberBand{press.view, 1, 0.78, 0.16}; // yellow
};
} // namespace

std::unique_ptr<Gesture> beginRelease(const Press &press, const Hit &centre)
{
    return std::make_unique<Release>(press, centre);
}
} // namespace trocar
