#include "Tools/Files.h"

#include "Tools/views/Overlays.h"
#include "Tools/views/ShownPatient.h"
#include "Tools/views/Slices.h"
#include "base/os/file.h"

#include <QFileInfo>
#include <QInputDialog>
#include <pqActiveObjects.h>
#include <pqApplicationCore.h>
#include <pqCoreUtilities.h>
#include <pqFileDialog.h>
#include <pqProxyWidgetDialog.h>
#include <pqUndoStack.h>
#include <vtkImageData.h>
#include <vtkPNGWriter.h>
#include <vtkPVDataInformation.h>
#include <vtkPVXMLElement.h>
#include <vtkSMParaViewPipelineController.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMProxyManager.h>
#include <vtkSMSaveScreenshotProxy.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkSMTrace.h>
#include <vtkSMViewLayoutProxy.h>
#include <vtkSMWriterFactory.h>
#include <vtkUnsignedCharArray.h>

#include <sstream>
#include <string_view>

namespace trocar
{
namespace
{
// Returns an empty path if the user cancels. With a null `server`, the file is on the client.
QString askForFile(pqServer *server, const QString &title, const QString &filter,
                   pqFileDialog::FileMode mode)
{
    pqFileDialog dialog(server, pqCoreUtilities::mainWidget(), title, {}, filter);
    dialog.setObjectName("TrocarFileDialog");
    dialog.setFileMode(mode);
    return dialog.exec() == QDialog::Accepted ? dialog.getSelectedFiles().value(0) : QString();
}

// Writes a file whole or not at all. ParaView's own functions overwrite it in place, and do not
// notice when the disk fills up.
void writeWhole(const QString &path, std::string_view bytes)
{
    trc_error error;
    if (trc_write_bytes_atomically(QFile::encodeName(path).constData(), bytes.data(), bytes.size(),
                                   &error) != TRC_OK)
        qCritical("%s Nothing was saved.", error.message);
}

// Asks which series to read, if there are several. Returns false if the user cancels.
bool chooseSeries(vtkSMSourceProxy *reader)
{
    reader->UpdatePipelineInformation();
    vtkSMPropertyHelper names(reader, "SeriesNames");
    QStringList series;
    // The first entry is "Auto", which is not a series.
    for (unsigned i = 1; i < names.GetNumberOfElements(); i++)
        series << names.GetAsString(i);
    bool chosen = true;
    if (series.size() > 1) {
        QString name =
            QInputDialog::getItem(pqCoreUtilities::mainWidget(), "Open a Scan",
                                  "The folder holds several series:", series, 0, false, &chosen);
        setProperties(reader, {{"Series", name.toUtf8().constData()}});
    }
    return chosen;
}

// Returns null if the user cancels, or if the reader fails. It has then reported why.
vtkSMSourceProxy *openFile(const QString &path)
{
    vtkSMSourceProxy *reader =
        addSource("sources", "ScanReader", {{"FileName", path.toUtf8().constData()}},
                  QFileInfo(path).fileName());
    if (chooseSeries(reader))
        reader->UpdatePipeline();
    if (reader->GetDataInformation()->GetNumberOfPoints() > 0)
        return reader;
    vtkNew<vtkSMParaViewPipelineController>()->UnRegisterProxy(reader);
    return nullptr;
}

// Captures the view without the marks of an operation, or the axes in its corner. The letters at a
// slice's edges stay, since nothing else tells its left from its right.
vtkSmartPointer<vtkImageData> captureClean(vtkSMSaveScreenshotProxy *screenshot,
                                           vtkSMViewProxy *view)
{
    std::vector<std::pair<vtkSMProxy *, const char *>> hidden;
    for (vtkSMProxy *display : visibleDisplays(view))
        if (Port port = inputOf(display);
            hasType(port.source, "ChainMail") && port == outputNamed(port.source, "Marks"))
            hidden.emplace_back(display, "Visibility");
    for (const char *axes : {"OrientationAxesVisibility", "CenterAxesVisibility"})
        if (numbersOf(view, axes) == Numbers{1} && !isSliceView(view))
            hidden.emplace_back(view, axes);
    for (auto [proxy, name] : hidden)
        setUnrecorded(proxy, {{name, 0.0}});
    vtkSmartPointer<vtkImageData> picture = screenshot->CaptureImage();
    for (auto [proxy, name] : hidden)
        setUnrecorded(proxy, {{name, 1.0}});
    return picture;
}
} // namespace

void openScan(const QString &path)
{
    UndoScope undo("Open Scan");
    if (vtkSMSourceProxy *reader = openFile(path))
        showOpenedScan(reader);
}

void openOverlay()
{
    Patient patient = showCurrentPatient();
    QString path = askForFile(pqActiveObjects::instance().activeServer(),
                              "Open labels, a structure set, a PET or a dose, to show on the scan",
                              "All files (*)", pqFileDialog::ExistingFilesAndDirectories);
    if (path.isEmpty())
        return;
    UndoScope undo("Add Overlay");
    if (vtkSMSourceProxy *reader = openFile(path); reader && !addOverlay(patient, reader))
        vtkNew<vtkSMParaViewPipelineController>()->UnRegisterProxy(reader);
}

void openScan()
{
    QString path = askForFile(pqActiveObjects::instance().activeServer(),
                              "Open a scan, or any file of a DICOM series, or its folder",
                              "All files (*)", pqFileDialog::ExistingFilesAndDirectories);
    if (!path.isEmpty())
        openScan(path);
}

void saveScan()
{
    Patient patient = showCurrentPatient();
    QByteArray path =
        askForFile(pqActiveObjects::instance().activeServer(), "Save the scan as it is now",
                   "NIfTI (*.nii.gz *.nii)", pqFileDialog::AnyFile)
            .toUtf8();
    if (path.isEmpty())
        return;
    SCOPED_UNDO_EXCLUDE();
    Port result = patient.result();
    auto writer = vtk::TakeSmartPointer(
        vtkSMProxyManager::GetProxyManager()->GetWriterFactory()->CreateWriter(
            path.data(), result.source, result.index));
    if (!hasType(writer, "ScanWriter"))
        throw Refusal{"Nothing was saved. The name has to end in .nii.gz or .nii."};
    setUnrecorded(writer, {{"Scalars", patient.array()}});
    SM_SCOPED_TRACE(SaveData)
        .arg("writer", writer.Get())
        .arg("filename", path.data())
        .arg("source", result.source)
        .arg("port", static_cast<int>(result.index));
    vtkSMSourceProxy::SafeDownCast(writer)->UpdatePipeline();
}

void savePicture()
{
    pqView *active = pqActiveObjects::instance().activeView();
    if (!active)
        throw Refusal{"Click on a view first."};
    QString path =
        askForFile(nullptr, "Save a picture of the view", "PNG (*.png)", pqFileDialog::AnyFile);
    if (path.isEmpty())
        return;
    SCOPED_UNDO_EXCLUDE();
    vtkSMViewProxy *view = active->getViewProxy();
    auto screenshot = vtk::TakeSmartPointer(vtkSMSaveScreenshotProxy::SafeDownCast(
        view->GetSessionProxyManager()->NewProxy("misc", "SaveScreenshot")));
    vtkNew<vtkSMParaViewPipelineController> controller;
    controller->PreInitializeProxy(screenshot);
    vtkSMPropertyHelper(screenshot, "View").Set(view);
    vtkSMPropertyHelper(screenshot, "Layout").Set(vtkSMViewLayoutProxy::FindLayout(view));
    screenshot->UpdateDefaultsAndVisibilities(path.toUtf8().constData());
    controller->PostInitializeProxy(screenshot);
    pqProxyWidgetDialog options(screenshot, pqCoreUtilities::mainWidget());
    options.setObjectName("SaveScreenshotDialog");
    options.setWindowTitle("Picture Options");
    options.setApplyChangesImmediately(true);
    if (options.exec() != QDialog::Accepted)
        return;
    SM_SCOPED_TRACE(CallFunction).arg("SaveScreenshot").arg(path.toUtf8().constData()).arg(view);
    vtkSmartPointer<vtkImageData> picture = captureClean(screenshot, view);
    active->render();
    if (!picture)
        throw Refusal{"Nothing was saved. The view could not be drawn at that size."};
    vtkNew<vtkPNGWriter> encoder;
    encoder->SetInputData(picture);
    encoder->WriteToMemoryOn();
    encoder->Write();
    vtkUnsignedCharArray *bytes = encoder->GetResult();
    writeWhole(path, {static_cast<const char *>(bytes->GetVoidPointer(0)),
                      static_cast<size_t>(bytes->GetNumberOfValues())});
}

void saveState()
{
    QString path =
        askForFile(nullptr, "Save the work", "ParaView state (*.pvsm)", pqFileDialog::AnyFile);
    if (path.isEmpty())
        return;
    std::ostringstream text;
    vtk::TakeSmartPointer(pqApplicationCore::instance()->saveState())->PrintXML(text, vtkIndent());
    writeWhole(path, text.str());
}
} // namespace trocar
