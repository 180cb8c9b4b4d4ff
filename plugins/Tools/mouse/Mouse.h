// Routes the mouse in every Render View. The left button goes to the chosen tool, the wheel scrolls
// through slices, and all else is left to the camera.
#ifndef TROCAR_TOOLS_MOUSE_MOUSE_H
#define TROCAR_TOOLS_MOUSE_MOUSE_H

#include "Tools/mouse/Gestures.h"

#include <QObject>

class pqView;

namespace trocar
{
class Mouse : public QObject
{
public:
    explicit Mouse(QObject *parent);

    void choose(Tool chosen);

    double cutDepth = 0; // in world units, usually millimetres

private:
    void watch(pqView *view);
    // These return true if they consume the event, so that the camera does not get it.
    bool handle(vtkObject *interactor, unsigned long event, void *data);
    bool handleInView(vtkSMViewProxy *view, unsigned long event, QPointF pixel);

    bool eventFilter(QObject *target, QEvent *event) override;
    void cancel();

    Tool tool = Tool::None;
    std::unique_ptr<Gesture> gesture;
    bool pressed = false; // the button is down for a tool, even if its gesture was cancelled
    bool busy = false;    // an event is being handled
};
} // namespace trocar
#endif
