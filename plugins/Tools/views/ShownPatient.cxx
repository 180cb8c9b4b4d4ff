#include "Tools/views/ShownPatient.h"

#include "Tools/views/ChainMailDisplay.h"
#include "Tools/views/Presets.h"
#include "Tools/views/Slices.h"
#include "Tools/views/Views.h"

#include <pqApplicationCore.h>
#include <pqObjectBuilder.h>
#include <pqPipelineSource.h>
#include <vtkPVDataInformation.h>

namespace trocar
{
namespace
{
// Calls `visit(view, display, scan)` for each visible display of a scan or of anything made from
// one.
template <typename Visitor> void forEachScanDisplay(Visitor visit)
{
    for (vtkSMViewProxy *view : renderViews())
        for (vtkSMProxy *display : visibleDisplays(view))
            if (Port scan = Patient::of(display).scan; scan.source)
                visit(view, display, scan);
}

void showOpenedFile(vtkSMSourceProxy *reader)
{
    if (hasType(reader, "ScanReader") && reader->GetDataInformation()->GetNumberOfPoints() > 0)
        showOpenedScan(reader);
    if (hasType(reader, "NFFReader")) // a scene's colours are not values, so a legend is no use
        for (vtkSMViewProxy *view : renderViews())
            hideLegend(view->FindRepresentation(reader, 0), view);
}

void showAfterFirstApply(pqPipelineSource *reader)
{
    auto *receiver = new QObject(reader);
    QObject::connect(reader, &pqProxy::modifiedStateChanged, receiver, [reader, receiver] {
        if (reader->modifiedState() != pqProxy::UNMODIFIED)
            return;
        reader->disconnect(receiver);
        runAndReportRefusal([&] { showOpenedFile(reader->getSourceProxy()); });
    });
}
} // namespace

void showPatient(const Patient &patient)
{
    UndoScope undo("Show Scan");
    vtkSMViewProxy *view = volumeView();
    bool hadSlices = false;
    forEachScanDisplay([&](vtkSMViewProxy *each, vtkSMProxy *display, Port scan) {
        if (scan == patient.scan)
            return;
        hadSlices |= isSliceView(each);
        hide(inputOf(display), each);
    });
    applyPreset(patient, presetOf(patient));
    if (patient.chainMail)
        showMarks(patient.chainMail, view);
    aimFromFront(view);
    if (hadSlices)
        showSlices(patient, Plane::Axial);
}

void showOpenedScan(vtkSMSourceProxy *reader)
{
    // A structure set is shown as its outlines until it is put on a scan.
    if (!reader->GetDataInformation()->DataSetTypeIsA("vtkImageData")) {
        show({reader, 0}, volumeView());
        return;
    }
    UndoScope undo("Show Scan");
    Patient patient = {{reader, 0}};
    vtkSmartPointer<vtkSMProxy> survey = patient.survey();
    if (textOf(survey, "Modality") == "CT" && numberOf(survey, "Masked") == 0) {
        patient.scan = {
            addSource("filters", "CleanScan", {{"Input", patient.scan}, {"LabelTissues", 1.0}}, {}),
            0};
        patient.scan.source->UpdatePipeline();
    }
    showPatient(patient);
}

Patient showCurrentPatient()
{
    Patient patient = Patient::current();
    bool volumeIsShown = false, otherIsShown = false;
    forEachScanDisplay([&](vtkSMViewProxy *, vtkSMProxy *display, Port scan) {
        volumeIsShown |= scan == patient.scan && !isSlice(display) &&
                         inputOf(display).data()->DataSetTypeIsA("vtkImageData");
        otherIsShown |= !(scan == patient.scan);
    });
    if (otherIsShown || !volumeIsShown)
        showPatient(patient);
    return patient;
}

void watchOpenedFiles(QObject *owner)
{
    QObject::connect(
        pqApplicationCore::instance()->getObjectBuilder(),
        qOverload<pqPipelineSource *, const QStringList &>(&pqObjectBuilder::readerCreated), owner,
        showAfterFirstApply);
}
} // namespace trocar
