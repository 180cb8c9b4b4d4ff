#include "vtkScanReader.h"

#include "Common/mpi/Ranks.h"
#include "Common/pipeline/Arrays.h"
#include "Common/pipeline/CoreRunner.h"
#include "Common/pipeline/RangedArray.h"
#include "Common/pipeline/Volume.h"
#include "OrientationMarkers.h"
#include "StateFiles.h"
#include "StockProxies.h"
#include "reading/DicomScan.h"
#include "reading/HelperCalls.h"
#include "reading/LabelTableFile.h"
#include "reading/ScanFormats.h"
#include "reading/SegmentationScan.h"
#include "reading/StructureSet.h"

#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkStringArray.h>

#include <algorithm>
#include <cstring>
#include <filesystem>

#include <unistd.h>

using Pipeline = vtkStreamingDemandDrivenPipeline;

namespace
{
// These run when the plugin loads, because a client of pvserver never constructs the reader.
const bool showsMarkers = trocar::showOrientationMarkers();
const bool filtersStates = trocar::watchStateFiles();
const bool replacesClasses = trocar::replaceStockClasses();

std::string nameOf(const std::filesystem::path &path)
{
    return (path.has_filename() ? path : path.parent_path()).filename();
}
} // namespace

// Holds everything that uses the core's types, which ParaView's wrapping tools must not see.
struct vtkScanReader::Internals {
    vtkScanReader &reader;
    trocar::CoreRunner runner{};
    // At most one of these is set.
    std::unique_ptr<trocar::Scan> scan{};
    std::unique_ptr<trocar::StructureSet> structures{};
    vtkTimeStamp openTime{};
    trc_grid grid{};
    vtkNew<vtkStringArray> seriesNames{};
    trc_status opened = TRC_OK;
    trc_error cause{};
    trc_modality guessed = TRC_MODALITY_AUTO;

    trc_status openDicom(const std::string &path, trc_error *error);
    trc_status open(trc_error *error);
    void openOnce();
    trc_status readPiece(vtkImageData *image, trc_box piece, trc_error *error) const;
    trc_status guessModality(vtkImageData *image, trc_box piece, trc_ranks *ranks,
                             trc_error *error);
    void describe(vtkImageData *image) const;
    trc_status read(vtkInformation *output, trc_ranks *ranks, trc_error *error);
};

// NOLINTNEXTLINE(misc-no-recursion): it goes from a folder to a file, and no further
trc_status vtkScanReader::Internals::openDicom(const std::string &path, trc_error *error)
{
    trc_progress progress = trocar::progressOf(&this->reader);
    trocar::DicomVerdict verdict{};
    // If this fails, opening the series tells why.
    if (std::error_code ignored; std::filesystem::is_regular_file(path, ignored))
        (void)trocar::callHelper({trocar::Task::DicomKind, 0, sizeof verdict, 0}, path, &verdict,
                                 {}, nullptr);
    if (verdict.kind == trocar::DicomVerdict::Structures)
        return (this->structures = std::make_unique<trocar::StructureSet>())
            ->open(path, progress, error);
    if (verdict.kind == trocar::DicomVerdict::Segmentation)
        return (this->scan = trocar::newSegmentationScan())->open(path, progress, error);
    auto dicom =
        std::make_unique<trocar::DicomScan>(this->reader.Series, this->reader.ConvertToSUV);
    trc_status status = dicom->open(path, progress, error);
    if (std::string file = dicom->onlyLabelFile(); status == TRC_INVALID && !file.empty())
        return this->openDicom(file, error);
    for (const std::string &name : dicom->seriesNames())
        this->seriesNames->InsertNextValue(name);
    this->scan = std::move(dicom);
    return status;
}

trc_status vtkScanReader::Internals::open(trc_error *error)
{
    const std::string &path = this->reader.FileName;
    this->guessed = TRC_MODALITY_AUTO;
    this->structures.reset();
    this->seriesNames->Initialize();
    this->seriesNames->InsertNextValue("Auto");
    if (access(path.c_str(), R_OK) != 0)
        return trc_fail(error, TRC_INVALID, "%s.", std::strerror(errno));
    std::error_code ignored;
    this->scan = std::filesystem::is_regular_file(path, ignored) ? trocar::newScanByExtension(path)
                                                                 : nullptr;
    TRC_TRY(this->scan ? this->scan->open(path, trocar::progressOf(&this->reader), error)
                       : this->openDicom(path, error));
    if (this->structures)
        return TRC_OK;
    if (!this->reader.LabelTable.empty()) {
        TRC_TRY(trocar::readLabelTableFile(this->reader.LabelTable, &this->scan->labels, error));
        this->scan->modality = TRC_MODALITY_LABELS;
    }
    return trc_stack_plan(&this->scan->stack, &this->grid, error);
}

// This keeps any error for RequestData() to report.
void vtkScanReader::Internals::openOnce()
{
    if (this->openTime > this->reader.GetMTime())
        return;
    this->reader.AbortExecute = false;
    this->reader.UpdateProgress(0);
    this->opened = this->open(&this->cause);
    if (this->opened != TRC_OK || this->structures)
        this->grid = {{1, 1, 1}, {},   {1, 1, 1}, {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                      TRC_UINT8, false};
    this->openTime.Modified();
}

trc_status vtkScanReader::Internals::readPiece(vtkImageData *image, trc_box piece,
                                               trc_error *error) const
{
    auto values = trocar::newVoxelArray("Values", trocar::vtkTypeOf(this->grid.type),
                                        this->scan->stack.components, piece);
    if (!values)
        return trc_fail(error, TRC_NO_MEMORY, "Not enough memory for the scan. Close other data.");
    TRC_TRY(this->scan->fill(this->grid, piece, values->GetVoidPointer(0),
                             trocar::progressOf(&this->reader), error));
    image->SetExtent(trocar::extentOf(piece).data());
    image->SetOrigin(this->grid.origin);
    image->SetSpacing(this->grid.spacing);
    image->SetDirectionMatrix(&this->grid.direction[0][0]);
    image->GetPointData()->SetScalars(values);
    if (this->scan->vectorsToWorld)
        image->GetPointData()->SetActiveVectors("Values");
    return TRC_OK;
}

// Collective. Guesses the modality from the whole scan, so that the guess does not depend on the
// extent that was requested.
trc_status vtkScanReader::Internals::guessModality(vtkImageData *image, trc_box piece,
                                                   trc_ranks *ranks, trc_error *error)
{
    trc_box whole = trc_box_of_size(this->grid.size);
    auto loadedVoxels = static_cast<double>(trc_box_count(piece));
    TRC_TRY(trc_ranks_reduce(ranks, TRC_SUM, &loadedVoxels, 1, error));
    vtkNew<vtkImageData> slab;
    if (loadedVoxels < static_cast<double>(trc_box_count(whole))) {
        piece = whole;
        if (ranks) {
            piece.low[2] = whole.high[2] * ranks->rank / ranks->count;
            piece.high[2] = whole.high[2] * (ranks->rank + 1) / ranks->count;
        }
        piece = trc_box_is_empty(piece) ? trc_box{} : piece;
        TRC_TRY(trc_box_is_empty(piece) ? TRC_OK : this->readPiece(slab, piece, error));
        image = slab;
    }
    vtkDataArray *values = image->GetPointData()->GetScalars();
    trc_volume volume = trc_volume_default(values ? values->GetVoidPointer(0) : nullptr,
                                           this->grid.type, whole.high);
    volume.components = this->scan->stack.components;
    for (int axis = 0; axis < 3; axis++)
        volume.index_to_world.m[axis][axis] = this->grid.spacing[axis];
    volume.ranks = ranks;
    volume.held = piece;
    this->guessed = trc_profile_scan(&volume, TRC_MODALITY_AUTO).modality;
    return TRC_OK;
}

void vtkScanReader::Internals::describe(vtkImageData *image) const
{
    auto chosen = static_cast<trc_modality>(this->reader.Modality);
    trc_modality modality = chosen                 ? chosen
                            : this->scan->modality ? this->scan->modality
                                                   : this->guessed;
    std::string unit = modality == this->scan->modality ? this->scan->unit : "";
    if (modality == TRC_MODALITY_CT && (chosen || !this->scan->modality))
        unit = "HU";
    trocar::addField(image, "Modality", trc_modality_name(modality));
    trocar::addField(image, "Unit", unit.c_str());
    trocar::addField(image, "Resampled", this->grid.resampled);
    if (modality == TRC_MODALITY_LABELS)
        trocar::addLabelTable(
            this->scan->labels.empty()
                ? trocar::findLabelTableBeside(this->reader.FileName, &this->scan->warnings)
                : this->scan->labels,
            image);
    if (this->scan->oriented)
        trocar::addField(image, "PatientSpace", "LPS");
    if (this->scan->shownInverted)
        trocar::addField(image, "ShownInverted", 1);
}

trc_status vtkScanReader::Internals::read(vtkInformation *output, trc_ranks *ranks,
                                          trc_error *error)
{
    // If the user aborted the opening, the next update has to open the file again.
    if (this->opened == TRC_ABORTED)
        this->reader.Modified();
    if (this->opened != TRC_OK)
        return trc_fail(error, this->opened, "%s", this->cause.message);
    if (this->structures)
        return output->Get(Pipeline::UPDATE_PIECE_NUMBER()) == 0
                   ? this->structures->write(vtkPolyData::GetData(output), error)
                   : TRC_OK;
    trocar::Extent extent{};
    output->Get(Pipeline::UPDATE_EXTENT(), extent.data());
    trc_box piece = trc_box_intersect(trocar::boxOf(extent), trc_box_of_size(this->grid.size));
    piece = trc_box_is_empty(piece) ? trc_box{} : piece;
    vtkImageData *image = vtkImageData::GetData(output);
    TRC_TRY(trc_box_is_empty(piece) ? TRC_OK : this->readPiece(image, piece, error));
    if (!this->reader.Modality && !this->scan->modality && trc_ranks_any(ranks, !this->guessed))
        TRC_TRY(this->guessModality(image, piece, ranks, error));
    if (!trc_box_is_empty(piece))
        this->describe(image);
    return TRC_OK;
}

vtkStandardNewMacro(vtkScanReader);

vtkScanReader::vtkScanReader() : Internal(new Internals{*this})
{
    this->SetNumberOfInputPorts(0);
}

vtkScanReader::~vtkScanReader() = default;

int vtkScanReader::CanReadFile(const char *path)
{
    return trocar::looksLikeScan(path);
}

vtkStringArray *vtkScanReader::GetSeriesNames()
{
    this->UpdateInformation();
    return this->Internal->seriesNames;
}

vtkScanReader *vtkScanReader::Behind(vtkAlgorithm *algorithm)
{
    while (algorithm->GetNumberOfInputPorts() > 0 && algorithm->GetNumberOfInputConnections(0) > 0)
        algorithm = algorithm->GetInputAlgorithm();
    return SafeDownCast(algorithm);
}

const trocar::Scan *vtkScanReader::GetScan() const
{
    return this->Internal->opened == TRC_OK ? this->Internal->scan.get() : nullptr;
}

uint64_t vtkScanReader::GetFrameOfReference() const
{
    const Internals &own = *this->Internal;
    return own.structures ? own.structures->frameOfReference
           : own.scan     ? own.scan->frameOfReference
                          : 0;
}

int vtkScanReader::FillOutputPortInformation(int /*port*/, vtkInformation *info)
{
    info->Set(vtkDataObject::DATA_TYPE_NAME(), "vtkDataSet");
    return 1;
}

// The file decides whether the output is an image or outlines.
vtkTypeBool vtkScanReader::ProcessRequest(vtkInformation *request, vtkInformationVector **inputs,
                                          vtkInformationVector *outputs)
{
    if (!request->Has(Pipeline::REQUEST_DATA_OBJECT()))
        return this->Superclass::ProcessRequest(request, inputs, outputs);
    this->Internal->openOnce();
    vtkSmartPointer<vtkDataObject> wanted = vtkSmartPointer<vtkImageData>::New();
    if (this->Internal->structures)
        wanted = vtkSmartPointer<vtkPolyData>::New();
    if (vtkDataObject *old = vtkDataObject::GetData(outputs);
        !old || !old->IsA(wanted->GetClassName()))
        outputs->GetInformationObject(0)->Set(vtkDataObject::DATA_OBJECT(), wanted);
    return 1;
}

int vtkScanReader::RequestInformation(vtkInformation * /*request*/,
                                      vtkInformationVector ** /*inputs*/,
                                      vtkInformationVector *outputs)
{
    Internals &own = *this->Internal;
    own.openOnce();
    vtkInformation *output = outputs->GetInformationObject(0);
    if (own.structures) {
        output->Remove(Pipeline::WHOLE_EXTENT());
        output->Remove(vtkAlgorithm::CAN_PRODUCE_SUB_EXTENT());
        output->Set(vtkAlgorithm::CAN_HANDLE_PIECE_REQUEST(), 1);
        return 1;
    }
    output->Remove(vtkAlgorithm::CAN_HANDLE_PIECE_REQUEST());
    output->Set(Pipeline::WHOLE_EXTENT(), trocar::extentOf(trc_box_of_size(own.grid.size)).data(),
                6);
    output->Set(vtkDataObject::ORIGIN(), own.grid.origin, 3);
    output->Set(vtkDataObject::SPACING(), own.grid.spacing, 3);
    output->Set(vtkDataObject::DIRECTION(), &own.grid.direction[0][0], 9);
    output->Set(vtkAlgorithm::CAN_PRODUCE_SUB_EXTENT(), 1);
    vtkDataObject::SetPointDataActiveScalarInfo(output, trocar::vtkTypeOf(own.grid.type),
                                                own.opened == TRC_OK ? own.scan->stack.components
                                                                     : 1);
    return 1;
}

int vtkScanReader::RequestData(vtkInformation *request, vtkInformationVector ** /*inputs*/,
                               vtkInformationVector *outputs)
{
    Internals &own = *this->Internal;
    trc_ranks *ranks = trocar::ranksOf(request, outputs);
    auto read = [&](trc_error *error) {
        trc_error cause;
        trc_status status = own.read(outputs->GetInformationObject(0), ranks, &cause);
        return status == TRC_OK ? TRC_OK
                                : trc_fail(error, status, "Cannot read \"%.60s\". %s",
                                           nameOf(this->FileName).c_str(), cause.message);
    };
    if (own.runner.run(this, outputs, ranks, read) && own.scan && trocar::isRoot(ranks))
        for (const std::string &warning : std::exchange(own.scan->warnings, {}))
            vtkWarningMacro(<< warning);
    if (own.scan)
        own.scan->unload();
    return 1;
}
