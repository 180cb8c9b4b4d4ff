#include "vtkAddOverlay.h"

#include "Common/mpi/DistributedImage.h"
#include "Common/mpi/Ranks.h"
#include "Common/pipeline/Arrays.h"
#include "Common/pipeline/CoreRunner.h"
#include "Common/pipeline/Modality.h"
#include "Common/pipeline/RangedArray.h"
#include "Common/pipeline/Requests.h"
#include "Outlines.h"
#include "reading/Scan.h"
#include "vtkScanReader.h"

#include <vtkBoundingBox.h>
#include <vtkDataSetAttributes.h>
#include <vtkDoubleArray.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkIntArray.h>
#include <vtkObjectFactory.h>
#include <vtkPolyData.h>
#include <vtkStringArray.h>
#include <vtkTable.h>

#include <algorithm>

namespace
{
// ParaView's CSV writer does not escape quotes, and a spreadsheet would run a leading sign as a
// formula.
std::string asPlainText(std::string name)
{
    std::replace(name.begin(), name.end(), '"', '\'');
    return name.find_first_of("=+-@\t\r") == 0 ? '\'' + name : name;
}

void writeTable(const trocar::LabelTable &labels, const trc_label_statistics *rows,
                const trc_volume &scan, vtkTable *table)
{
    const double millilitres = trc_voxel_volume(&scan) / 1000;
    vtkNew<vtkIntArray> numbers;
    vtkNew<vtkStringArray> names;
    vtkNew<vtkDoubleArray> volumes, means, minima, maxima;
    for (const auto &[number, label] : labels) {
        const trc_label_statistics &row = rows[number];
        numbers->InsertNextValue(number);
        names->InsertNextValue(asPlainText(label.name));
        volumes->InsertNextValue(row.voxels * millilitres);
        means->InsertNextValue(row.sum / row.finite_voxels);
        minima->InsertNextValue(row.finite_voxels > 0 ? -row.lowest[3] : NAN);
        maxima->InsertNextValue(row.finite_voxels > 0 ? row.highest[3] : NAN);
    }
    const std::pair<const char *, vtkAbstractArray *> columns[] = {
        {"Label", numbers}, {"Name", names},     {"Volume", volumes},
        {"Mean", means},    {"Minimum", minima}, {"Maximum", maxima}};
    for (auto [name, column] : columns) {
        column->SetName(name);
        table->AddColumn(column);
    }
}

// Every rank has the whole source.
trc_status viewSource(vtkImageData *image, trocar::ArraySelection *selection,
                      trocar::Volume *source, trc_error *error)
{
    trocar::DistributedImage whole;
    TRC_TRY(whole.update(image, image->GetMTime(), nullptr, error));
    bool cellData = image->GetAttributes(vtkDataObject::POINT)->GetNumberOfArrays() == 0;
    vtkDataSetAttributes *arrays =
        image->GetAttributes(cellData ? vtkDataObject::CELL : vtkDataObject::POINT);
    *selection = whole.select(arrays->GetScalars() ? arrays->GetScalars() : arrays->GetArray(0),
                              cellData, 0);
    TRC_TRY(trocar::viewVolume(*selection, source, error));
    return trc_volume_check(&source->view, error);
}
} // namespace

// Holds everything that uses the core's types, which ParaView's wrapping tools must not see.
struct vtkAddOverlay::Internals {
    vtkAddOverlay &filter;
    trocar::CoreRunner runner{};
    trocar::DistributedImage input{};
    vtkNew<vtkStringArray> legendNames{};
    vtkNew<vtkDoubleArray> legendRows{};

    // What one update works on.
    struct Job {
        trc_volume scan;
        vtkImageData *output;
        vtkTable *table;
    };

    trc_status checkPlace(const trc_volume &scan, vtkDataSet *source, trc_error *error) const;
    trc_status addArray(const Job &job, const char *name, trc_scalar_type type, void **voxels,
                        trc_error *error) const;
    trc_status addLabels(const Job &job, trc_label_source source, const trocar::LabelTable &known,
                         trc_error *error) const;
    trc_status addImage(const Job &job, vtkImageData *image, trc_error *error) const;
    trc_status run(vtkImageData *output, vtkTable *table, trc_ranks *ranks, trc_error *error);
};

trc_status vtkAddOverlay::Internals::checkPlace(const trc_volume &scan, vtkDataSet *source,
                                                trc_error *error) const
{
    if (source->GetNumberOfPoints() == 0)
        return trc_fail(error, TRC_INVALID,
                        "The source is empty. Choose labels, structures or a scan.");
    uint64_t frames[2] = {};
    for (int port = 0; port < 2; port++)
        if (vtkScanReader *reader = vtkScanReader::Behind(this->filter.GetInputAlgorithm(port, 0)))
            frames[port] = reader->GetFrameOfReference();
    if (frames[0] && frames[1] && frames[0] != frames[1] && !this->filter.IgnoreFrameOfReference)
        return trc_fail(error, TRC_INVALID,
                        "The source is from another frame of reference, so it may be of another "
                        "patient or lie in the wrong place. If you know that the two line up, turn "
                        "on Ignore Frame Of Reference.");
    trc_volume voxels = scan;
    voxels.cell_data = true;
    double bounds[6];
    trc_volume_bounds(&voxels, bounds);
    if (!vtkBoundingBox(bounds).Intersects(vtkBoundingBox(source->GetBounds())))
        return trc_fail(error, TRC_INVALID,
                        "The source lies wholly outside the scan. Choose one that belongs to it.");
    return TRC_OK;
}

trc_status vtkAddOverlay::Internals::addArray(const Job &job, const char *name,
                                              trc_scalar_type type, void **voxels,
                                              trc_error *error) const
{
    auto array =
        trocar::newVoxelArray(name, trocar::vtkTypeOf(type), 1, trc_volume_held(&job.scan));
    if (!array)
        return trc_fail(error, TRC_NO_MEMORY,
                        "Not enough memory for the overlay. Close other data.");
    job.output->GetAttributes(job.scan.cell_data ? vtkDataObject::CELL : vtkDataObject::POINT)
        ->AddArray(array);
    *voxels = array->GetVoidPointer(0);
    return TRC_OK;
}

trc_status vtkAddOverlay::Internals::addLabels(const Job &job, trc_label_source source,
                                               const trocar::LabelTable &known,
                                               trc_error *error) const
{
    int highest = 0;
    void *voxels = nullptr;
    TRC_TRY(trc_find_highest_label(source, &highest, error));
    TRC_TRY(
        this->addArray(job, trocar::labelArrayName, trc_type_for_labels(highest), &voxels, error));
    std::vector<trc_label_statistics> rows(highest + 1);
    TRC_TRY(trc_overlay_labels(&job.scan, source, highest, voxels, rows.data(),
                               trocar::progressOf(&this->filter), error));
    trocar::LabelTable present;
    for (int label = 1; label <= highest; label++)
        if (rows[label].voxels > 0)
            (present[label] = describeLabel(known, label)).opacity =
                trc_default_label_opacity(rows.data(), highest + 1, label);
    if (present.empty())
        return trc_fail(error, TRC_INVALID,
                        "No label covers a voxel of the scan. Choose labels that belong to it.");
    addLabelTable(present, job.output);
    for (const auto &[number, label] : present) {
        this->legendNames->InsertNextValue(label.name);
        for (double entry :
             {static_cast<double>(number), label.color[0], label.color[1], label.color[2],
              rows[number].voxels * trc_voxel_volume(&job.scan) / 1000})
            this->legendRows->InsertNextValue(entry);
    }
    if (trocar::isRoot(job.scan.ranks))
        writeTable(present, rows.data(), job.scan, job.table);
    return TRC_OK;
}

trc_status vtkAddOverlay::Internals::addImage(const Job &job, vtkImageData *image,
                                              trc_error *error) const
{
    trocar::ArraySelection selection;
    trocar::Volume source;
    TRC_TRY(viewSource(image, &selection, &source, error));
    const trc_modality stated = trocar::statedModality(selection);
    // Profiling takes a pass over the voxels, which labels do not need.
    const trc_scan_profile profile =
        stated == TRC_MODALITY_LABELS ? trc_scan_profile{} : trc_profile_scan(&source.view, stated);
    if (stated == TRC_MODALITY_LABELS || profile.modality == TRC_MODALITY_LABELS)
        return this->addLabels(job, {&source.view, nullptr, {}}, trocar::readLabelTable(image),
                               error);
    void *voxels = nullptr;
    TRC_TRY(this->addArray(job, trocar::overlayArrayName, TRC_FLOAT32, &voxels, error));
    vtkNew<vtkDoubleArray> range;
    range->SetName("OverlayRange");
    range->SetNumberOfValues(2);
    trc_find_glow_range(&profile, range->GetPointer(0));
    job.output->GetFieldData()->AddArray(range);
    trocar::addField(job.output, "OverlayModality", trc_modality_name(profile.modality));
    trocar::addField(job.output, "OverlayUnit", trocar::statedUnit(selection).c_str());
    return trc_overlay_values(
        &job.scan, &source.view, static_cast<float>(std::clamp(profile.values.lowest, -1e37, 1e37)),
        static_cast<float *>(voxels), trocar::progressOf(&this->filter), error);
}

trc_status vtkAddOverlay::Internals::run(vtkImageData *output, vtkTable *table, trc_ranks *ranks,
                                         trc_error *error)
{
    this->legendNames->Initialize();
    this->legendRows->Initialize();
    trocar::ArraySelection chosen;
    trocar::Volume scan;
    TRC_TRY(this->input.selectChosen(&this->filter, 0, ranks, &chosen, error));
    TRC_TRY(trocar::viewVolume(chosen, &scan, error));
    TRC_TRY(trc_volume_check(&scan.view, error));
    auto *source = vtkDataSet::SafeDownCast(this->filter.GetInputDataObject(1, 0));
    TRC_TRY(this->checkPlace(scan.view, source, error));
    output->ShallowCopy(chosen.image);
    const Job job = {scan.view, output, table};
    if (auto *image = vtkImageData::SafeDownCast(source))
        return this->addImage(job, image, error);
    trocar::Outlines outlines;
    TRC_TRY(outlines.read(vtkPolyData::SafeDownCast(source), scan.view, nullptr, error));
    std::vector<double> offsets;
    vtkScanReader *reader = vtkScanReader::Behind(&this->filter);
    const trc_slice_planes slices =
        reader && reader->GetScan() ? reader->GetScan()->planes(&offsets) : trc_slice_planes{};
    return this->addLabels(job, {nullptr, &outlines.structures, slices}, outlines.labels, error);
}

vtkStandardNewMacro(vtkAddOverlay);

vtkAddOverlay::vtkAddOverlay() : Internal(new Internals{*this})
{
    this->SetNumberOfInputPorts(2);
    this->SetNumberOfOutputPorts(2);
}

vtkAddOverlay::~vtkAddOverlay() = default;

vtkStringArray *vtkAddOverlay::GetLegendNames()
{
    return this->Internal->legendNames;
}

vtkDoubleArray *vtkAddOverlay::GetLegendRows()
{
    return this->Internal->legendRows;
}

int vtkAddOverlay::FillInputPortInformation(int port, vtkInformation *info)
{
    if (port == 0) {
        trocar::describeImagePort(info);
        return 1;
    }
    info->Set(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkImageData");
    info->Append(vtkAlgorithm::INPUT_REQUIRED_DATA_TYPE(), "vtkPolyData");
    return 1;
}

int vtkAddOverlay::FillOutputPortInformation(int port, vtkInformation *info)
{
    info->Set(vtkDataObject::DATA_TYPE_NAME(), port ? "vtkTable" : "vtkImageData");
    return 1;
}

// The table measures the whole scan, so the filter cannot produce a sub-extent.
int vtkAddOverlay::RequestInformation(vtkInformation * /*request*/,
                                      vtkInformationVector ** /*inputs*/,
                                      vtkInformationVector *outputs)
{
    trocar::mergeTimes(this, outputs);
    for (int port = 0; port < 2; port++)
        outputs->GetInformationObject(port)->Remove(vtkAlgorithm::CAN_PRODUCE_SUB_EXTENT());
    return 1;
}

int vtkAddOverlay::RequestUpdateExtent(vtkInformation *request, vtkInformationVector **inputs,
                                       vtkInformationVector *outputs)
{
    trocar::requestWhole(inputs[0], trocar::ranksOf(request, outputs));
    trocar::requestWhole(inputs[1], nullptr);
    return 1;
}

int vtkAddOverlay::RequestData(vtkInformation *request, vtkInformationVector ** /*inputs*/,
                               vtkInformationVector *outputs)
{
    trc_ranks *ranks = trocar::ranksOf(request, outputs);
    this->Internal->runner.run(this, outputs, ranks, [&](trc_error *error) {
        return this->Internal->run(vtkImageData::GetData(outputs), vtkTable::GetData(outputs, 1),
                                   ranks, error);
    });
    return 1;
}
