#include "Stage.h"

#include "Looks.h"
#include "Measure.h"
#include "Mouse.h"
#include "Slices.h"
#include "Surgery.h"
#include "Views.h"

#include <pqObjectBuilder.h>
#include <pqPipelineSource.h>
#include <pqRenderView.h>
#include <pqServerManagerModel.h>
#include <pqUndoStack.h>
#include <vtkBoundingBox.h>
#include <vtkPVDataInformation.h>

namespace trocar
{
namespace
{
void faceVolume(vtkSMViewProxy *view)
{
    aimCamera(view, {{0, 1, 0}}, {{0, 0, 1}});
}

// Calls `act` for each visible display of any scan, or of what was made from one.
template <typename Act> void forEachShown(Act act)
{
    for (vtkSMViewProxy *view : renderViews())
        for (vtkSMProxy *display : visibleDisplays(view))
            if (Port scan = Patient::of(display).scan; scan.source)
                act(view, display, scan);
}

void recover()
{
    SCOPED_UNDO_EXCLUDE();
    for (vtkSMViewProxy *view : renderViews()) {
        vtkSMProxy *display = findDisplay(view, isSliceView(view) ? isSlice : isVolume);
        if (!display)
            continue;
        Point focus = Point::at(numbersOf(view, "CameraFocalPoint").data());
        bool lost = !vtkBoundingBox(Patient::of(display).scan.data()->GetBounds())
                         .ContainsPoint(focus.data()) ||
                    focus == Point{};
        if (!isSliceView(view)) {
            if (lost && (is(Patient::of(display).scan.source, "ScanReader") ||
                         is(Patient::of(display).scan.source, "CleanScan")))
                faceVolume(view);
            continue;
        }
        Point ahead = (focus - Point::at(numbersOf(view, "CameraPosition").data())).unit();
        if (lost ||
            std::abs(ahead.dot(gridOf(Patient::of(display))[axisOf(display)].unit())) < 0.999)
            faceSlice(view);
        matchMeasurements(view, true);
    }
}

void watch(pqView *view)
{
    auto hideStrays = [view] {
        SCOPED_UNDO_EXCLUDE();
        if (isSliceView(view->getViewProxy()) && matchMeasurements(view->getViewProxy(), false))
            view->render();
    };
    if (qobject_cast<pqRenderView *>(view))
        QObject::connect(view, &pqView::endRender, view, hideStrays, Qt::QueuedConnection);
}

void presentFile(vtkSMSourceProxy *reader)
{
    if (is(reader, "ScanReader") && reader->GetDataInformation()->GetNumberOfPoints() > 0)
        presentReader(reader);
    if (is(reader, "NFFReader")) // its colours stand for nothing
        for (vtkSMViewProxy *view : renderViews())
            hideLegend(view->FindRepresentation(reader, 0), view);
}

void presentOnApply(pqPipelineSource *reader)
{
    auto *once = new QObject(reader);
    QObject::connect(reader, &pqProxy::modifiedStateChanged, once, [reader, once] {
        if (reader->modifiedState() != pqProxy::UNMODIFIED)
            return;
        reader->disconnect(once);
        attempt([&] { return presentFile(reader->getSourceProxy()), QString(); });
    });
}
} // namespace

void present(const Patient &patient)
{
    Step step("Show Scan");
    vtkSMViewProxy *view = volumeView();
    bool sliced = false;
    forEachShown([&](vtkSMViewProxy *each, vtkSMProxy *display, Port scan) {
        if (scan == patient.scan)
            return;
        sliced |= isSliceView(each);
        hide(inputOf(display), each);
    });
    applyPreset(patient, presetOf(patient));
    if (patient.chainMail)
        showMarks(patient.chainMail, view);
    faceVolume(view);
    if (sliced)
        showSlices(patient, Plane::Axial);
}

void presentReader(vtkSMSourceProxy *reader)
{
    Step step("Show Scan");
    Patient patient = {{reader, 0}};
    vtkSmartPointer<vtkSMProxy> survey = patient.survey(0);
    if (textOf(survey, "Modality") == "CT" && numberOf(survey, "Masked") == 0) {
        patient.scan = {addSource("filters", "CleanScan", {{"Input", patient.scan}}, {}), 0};
        patient.scan.source->UpdatePipeline();
    }
    present(patient);
}

Patient patientOnStage()
{
    Patient patient = Patient::current();
    bool own = false, other = false;
    forEachShown([&](vtkSMViewProxy *, vtkSMProxy *display, Port scan) {
        own |= scan == patient.scan && !isSlice(display) &&
               inputOf(display).data()->DataSetTypeIsA("vtkImageData");
        other |= !(scan == patient.scan);
    });
    if (other || !own)
        present(patient);
    return patient;
}

void presentOpenedFiles(QObject *owner)
{
    QObject::connect(
        pqApplicationCore::instance()->getObjectBuilder(),
        qOverload<pqPipelineSource *, const QStringList &>(&pqObjectBuilder::readerCreated), owner,
        presentOnApply);
}

void keepViewsInOrder(QObject *owner)
{
    pqApplicationCore *core = pqApplicationCore::instance();
    QObject::connect(core->getServerManagerModel(), &pqServerManagerModel::viewAdded, owner, watch);
    for (pqView *view : core->getServerManagerModel()->findItems<pqView *>())
        watch(view);
    if (pqUndoStack *stack = core->getUndoStack())
        for (auto signal : {&pqUndoStack::undone, &pqUndoStack::redone})
            QObject::connect(stack, signal, owner,
                             [] { attempt([] { return recover(), QString(); }); });
}
} // namespace trocar
