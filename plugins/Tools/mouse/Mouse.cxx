#include "Tools/mouse/Mouse.h"

#include "Tools/views/Slices.h"

#include <QApplication>
#include <QKeyEvent>
#include <QScopedValueRollback>
#include <pqApplicationCore.h>
#include <pqPipelineSource.h>
#include <pqRenderView.h>
#include <pqServerManagerModel.h>
#include <vtkCommand.h>
#include <vtkRenderWindowInteractor.h>

namespace trocar
{
namespace
{
QList<pqRenderView *> allViews()
{
    return pqApplicationCore::instance()->getServerManagerModel()->findItems<pqRenderView *>();
}
} // namespace

Mouse::Mouse(QObject *parent) : QObject(parent)
{
    pqServerManagerModel *model = pqApplicationCore::instance()->getServerManagerModel();
    connect(model, &pqServerManagerModel::viewAdded, this, &Mouse::watch);
    connect(model, &pqServerManagerModel::preViewRemoved, this, &Mouse::cancel);
    connect(model, &pqServerManagerModel::preSourceRemoved, this, &Mouse::cancel);
    for (pqRenderView *view : allViews())
        this->watch(view);
}

void Mouse::watch(pqView *view)
{
    if (!qobject_cast<pqRenderView *>(view) || !view->widget() ||
        !view->getViewProxy()->GetInteractor())
        return;
    // This priority gets an event after the handles of ParaView's widgets, but before the camera.
    constexpr float priority = 0.25F;
    for (auto event : {vtkCommand::LeftButtonPressEvent, vtkCommand::LeftButtonDoubleClickEvent,
                       vtkCommand::MouseMoveEvent, vtkCommand::LeftButtonReleaseEvent,
                       vtkCommand::MouseWheelForwardEvent, vtkCommand::MouseWheelBackwardEvent})
        view->getViewProxy()->GetInteractor()->AddObserver(event, this, &Mouse::handle, priority);
}

void Mouse::choose(Tool chosen)
{
    this->cancel();
    this->tool = chosen;
    for (pqRenderView *view : allViews())
        view->setCursor(chosen == Tool::None ? Qt::ArrowCursor : Qt::CrossCursor);
}

void Mouse::cancel()
{
    if (this->busy || !this->gesture)
        return;
    this->gesture.reset();
    QApplication::instance()->removeEventFilter(this);
    pqApplicationCore::instance()->render();
}

// While a gesture lasts, Escape cancels it. Other keys are blocked, so that no shortcut can change
// the pipeline in the middle of it.
bool Mouse::eventFilter(QObject * /*target*/, QEvent *event)
{
    if (event->type() == QEvent::KeyPress &&
        static_cast<QKeyEvent *>(event)->key() == Qt::Key_Escape)
        this->cancel();
    return event->type() == QEvent::Shortcut || event->type() == QEvent::KeyPress;
}

bool Mouse::handle(vtkObject *interactor, unsigned long event, void * /*data*/)
{
    // A progress bar processes events, so a new one can arrive while the last is being handled.
    if (this->busy)
        return true;
    auto *source = vtkRenderWindowInteractor::SafeDownCast(interactor);
    if (!this->pressed && (source->GetControlKey() || source->GetShiftKey()))
        return false;
    bool consumed = false;
    for (pqRenderView *view : allViews())
        if (view->getViewProxy()->GetInteractor() == source) {
            QScopedValueRollback guard(this->busy, true);
            consumed = this->handleInView(
                view->getViewProxy(), event,
                QPointF(source->GetEventPosition()[0], source->GetEventPosition()[1]));
        }
    if (!this->pressed)
        this->cancel();
    return consumed;
}

bool Mouse::handleInView(vtkSMViewProxy *view, unsigned long event, QPointF pixel)
{
    bool wasPressed = this->pressed;
    switch (event) {
    case vtkCommand::LeftButtonPressEvent:
    case vtkCommand::LeftButtonDoubleClickEvent:
        this->pressed = true; // a refused press must not turn the camera either
        runAndReportRefusal([&] {
            this->gesture.reset();
            this->gesture = beginGesture(this->tool, view, pixel, this->cutDepth);
            this->pressed = this->gesture != nullptr;
        });
        if (this->gesture)
            QApplication::instance()->installEventFilter(this);
        return this->pressed;
    case vtkCommand::MouseMoveEvent:
        if (this->gesture)
            runAndReportRefusal([&] { this->gesture->move(pixel); });
        return wasPressed;
    case vtkCommand::LeftButtonReleaseEvent:
        this->pressed = false;
        if (this->gesture)
            runAndReport([&] { return this->gesture->finish(); });
        return wasPressed;
    default: // the wheel
        if (wasPressed || !isSliceView(view))
            return wasPressed;
        runAndReport([&] {
            return scrollSlices(view, event == vtkCommand::MouseWheelForwardEvent ? 1 : -1);
        });
        return true;
    }
}
} // namespace trocar
