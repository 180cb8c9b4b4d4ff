// What the tools share. A gesture is one press, drag and release of the left mouse button.
#ifndef TROCAR_TOOLS_MOUSE_GESTURE_H
#define TROCAR_TOOLS_MOUSE_GESTURE_H

#include "Tools/mouse/Picker.h"
#include "Tools/views/Views.h"

#include <memory>

namespace trocar
{
// These lengths are fractions of the scan's diagonal, which is about 400 mm for a head.
inline constexpr double gripRadius = 0.0125;   // of the tissue that a pull or a pin holds
inline constexpr double pickTolerance = 0.015; // how near to a mark the cursor has to be

// A gesture makes no lasting change before finish(), so destroying it earlier cancels it. Both
// methods may refuse.
class Gesture
{
public:
    virtual ~Gesture() = default;
    virtual void move(QPointF /*pixel*/) {}
    // Returns a remark for the user, which may be empty.
    virtual QString finish() = 0;
};

// What was under the cursor when the button went down in a view of a deformed volume.
struct Press {
    vtkSmartPointer<vtkSMViewProxy> view;
    vtkSmartPointer<vtkSMProxy> display, chainMail;
    double diagonal; // of the scan
    QPointF pixel;
    Segment ray;
    std::optional<Hit> hit;
    std::vector<vtkVector3d> achievedMoves; // how far each pull moves its tissue

    // Converts the cursor's move from the press to `cursor` into a move in the world, parallel to
    // the screen and at the depth of `point`.
    [[nodiscard]] vtkVector3d dragAt(const vtkVector3d &point, QPointF cursor) const
    {
        vtkVector3d normal = lineOfSight(this->view);
        return rayThrough(this->view, cursor).intersectPlane(point, normal) -
               this->ray.intersectPlane(point, normal);
    }
};
} // namespace trocar
#endif
