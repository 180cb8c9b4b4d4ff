#include "StockProxies.h"

#include "Common/pipeline/Proxies.h"
#include "OrientedFilters.h"
#include "reading/ScanFormats.h"
#include "writing/OverwriteGuard.h"

#include <vtkAlgorithmOutput.h>
#include <vtkClientServerInterpreter.h>
#include <vtkClientServerInterpreterInitializer.h>
#include <vtkDICOMImageReader.h>
#include <vtkErrorCode.h>
#include <vtkFileSeriesWriter.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkMatrix3x3.h>
#include <vtkMetaImageReader.h>
#include <vtkMetaImageWriter.h>
#include <vtkNrrdReader.h>
#include <vtkPVSessionBase.h>
#include <vtkPVXMLElement.h>
#include <vtkProcessModule.h>
#include <vtkSIProxyDefinitionManager.h>
#include <vtkSessionIterator.h>
#include <vtkStreamingDemandDrivenPipeline.h>

namespace trocar
{
namespace
{
// Returns whether the file states the patient's orientation, or has a grid that is not
// axis-aligned.
bool isOriented(const char *path)
{
    std::unique_ptr<Scan> scan = newScanByExtension(path);
    if (!scan)
        return looksLikeScan(path);
    if (scan->open(path, {}, nullptr) != TRC_OK)
        return false;
    // ScanReader gets the file, and explains what is wrong with it.
    if (scan->stack.count < 1)
        return true;
    const trc_stack &s = scan->stack;
    const double *first = s.slices[0].position, *next = s.slices[s.count > 1].position;
    return scan->oriented || s.across[1] != 0 || s.across[2] != 0 || s.down[0] != 0 ||
           s.down[2] != 0 || next[0] != first[0] || next[1] != first[1];
}

// Declines oriented files, so that ParaView opens them with ScanReader.
template <typename Reader> struct DecliningReader : Reader {
    int CanReadFile(const char *path) override
    {
        return isOriented(path) ? 0 : this->Reader::CanReadFile(path);
    }
};

// Reports an error and returns true if writing would lose the input's orientation, or overwrite the
// file that it was read from.
bool refuseToWrite(vtkAlgorithm *writer, const char *path, bool keepsOrientation)
{
    auto *image = vtkImageData::SafeDownCast(writer->GetInputDataObject(0, 0));
    trc_error error = {"This format would lose the image's orientation, and so misplace or mirror "
                       "it. Save it as .nii.gz or .vti."};
    bool loses = (!keepsOrientation && image && !image->GetDirectionMatrix()->IsIdentity()) ||
                 (path && checkNotSourceFile(writer, path, &error) != TRC_OK);
    if (loses)
        vtkErrorWithObjectMacro(writer, << error.message << " Nothing was saved.");
    return loses;
}

struct RefusingMetaWriter : vtkMetaImageWriter {
    void Write() override
    {
        if (this->GetNumberOfInputConnections(0) > 0)
            this->GetInputAlgorithm()->Update(this->GetInputConnection(0, 0)->GetIndex());
        if (refuseToWrite(this, this->GetFileName(), false))
            this->SetErrorCode(vtkErrorCode::UnknownError);
        else
            this->vtkMetaImageWriter::Write();
    }
};

template <bool keepsOrientation> struct RefusingSeriesWriter : vtkFileSeriesWriter {
    vtkTypeBool ProcessRequest(vtkInformation *request, vtkInformationVector **inputs,
                               vtkInformationVector *outputs) override
    {
        if (!request->Has(vtkStreamingDemandDrivenPipeline::REQUEST_DATA()) ||
            !refuseToWrite(this, this->GetFileName(), keepsOrientation))
            return this->vtkFileSeriesWriter::ProcessRequest(request, inputs, outputs);
        this->SetErrorCode(vtkErrorCode::UnknownError);
        return 1;
    }
};

struct Substitute {
    const char *group, *proxy, *className;
    vtkClientServerNewInstanceFunction make;
};

// The subclasses keep their parents' class names, because ParaView finds methods by class name.
constexpr Substitute substitutes[] = {
    {"filters", "Contour", "TrocarContour", newOrientedContour},
    {"filters", "IsoVolume", "TrocarIsoVolume", newOrientedIsoVolume},
    {"filters", "Clip", "TrocarClip", newOrientedClip},
    {"filters", "Cut", "TrocarSlice", newOrientedSlice},
    {"filters", "ExtractGrid", "TrocarExtractSubset", newOrientedSubset},
    {"filters", "Median", "TrocarMedian", newOrientedMedian},
    {"filters", "GradientMagnitude", "TrocarGradientMagnitude", newOrientedGradientMagnitude},
    {"filters", "ImageShrink", "TrocarImageShrink", newOrientedShrink},
    {"internal_sources", "MetaImageReaderCore", "TrocarMetaImageReader",
     newInstance<DecliningReader<vtkMetaImageReader>>},
    {"sources", "NrrdReader", "TrocarNrrdReader", newInstance<DecliningReader<vtkNrrdReader>>},
    {"sources", "DICOMReaderSingle", "TrocarDICOMReader",
     newInstance<DecliningReader<vtkDICOMImageReader>>},
    {"sources", "DICOMReader", "TrocarDICOMReader",
     newInstance<DecliningReader<vtkDICOMImageReader>>},
    {"writers", "MetaImageWriter", "TrocarMetaImageWriter", newInstance<RefusingMetaWriter>},
    {"writers", "DataSetWriter", "TrocarLegacyWriter", newInstance<RefusingSeriesWriter<false>>},
    {"writers", "XMLImageDataWriter", "TrocarImageWriter",
     newInstance<RefusingSeriesWriter<true>>}};

void addClasses(vtkClientServerInterpreter *interpreter)
{
    for (const Substitute &each : substitutes)
        interpreter->AddNewInstanceFunction(each.className, each.make);
}

// Points the proxy definitions at the substitute classes. A remote client is skipped, because its
// definitions come from the server, which may not have this plugin.
void changeDefinitions()
{
    auto sessions =
        vtk::TakeSmartPointer(vtkProcessModule::GetProcessModule()->NewSessionIterator());
    for (sessions->InitTraversal(); !sessions->IsDoneWithTraversal(); sessions->GoToNextItem()) {
        auto *session = vtkPVSessionBase::SafeDownCast(sessions->GetCurrentSession());
        if (!session || session->IsA("vtkSMSessionClient"))
            continue;
        for (const Substitute &each : substitutes)
            if (vtkPVXMLElement *definition =
                    session->GetProxyDefinitionManager()->GetProxyDefinition(each.group, each.proxy,
                                                                             false))
                definition->SetAttribute("class", each.className);
    }
}
} // namespace

bool replaceStockClasses() noexcept
{
    vtkProcessModule *process = vtkProcessModule::GetProcessModule();
    if (!process)
        return false;
    vtkClientServerInterpreterInitializer::GetInitializer()->RegisterCallback(addClasses);
    changeDefinitions();
    observe(process, vtkCommand::ConnectionCreatedEvent,
            [](vtkObject *, unsigned long, void *, void *) { changeDefinitions(); });
    return true;
}
} // namespace trocar
