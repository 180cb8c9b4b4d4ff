#include "vtkSliceContours.h"

#include "Common/mpi/DistributedImage.h"
#include "Common/mpi/Ranks.h"
#include "Common/pipeline/Arrays.h"
#include "Common/pipeline/CoreRunner.h"
#include "Common/pipeline/LabelTable.h"
#include "Common/pipeline/Modality.h"
#include "Common/pipeline/Requests.h"
#include "FiniteValues.h"
#include "contour/contour.h"

#include <vtkCellData.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkPolyData.h>
#include <vtkTable.h>

#include <algorithm>

namespace
{
constexpr double unsetSeed = 1e30; // the default of SeedPoint in MarchingSquares.xml

// This runs when the plugin loads, because a client of pvserver never constructs the filter.
const bool watching = trocar::keepValuesFinite();

trc_status failForMemory(trc_error *error)
{
    return trc_fail(error, TRC_NO_MEMORY,
                    "Not enough memory for the contours. Choose fewer values or slices.");
}

trc_status writeContours(trc_contourer *contourer, trc_contours contours, bool lines,
                         trocar::BufferPool *pool, vtkPolyData *output, trc_error *error)
{
    size_t count = contours.cell_count;
    auto positions =
        trocar::newRows("Points", VTK_DOUBLE, contours.point_count, &contours.points, pool);
    auto offsets = trocar::newRows(nullptr, VTK_INT, count + 1, &contours.offsets, pool);
    auto corners =
        trocar::newRows(nullptr, VTK_INT, contours.corner_count, &contours.corners, pool);
    auto values = trocar::newRows("Value", VTK_DOUBLE, count, &contours.values, pool);
    auto slices = trocar::newRows("Slice", VTK_INT, count, &contours.slices, pool);
    if (!positions || !offsets || !corners || !values || !slices)
        return failForMemory(error);
    trc_contourer_write(contourer, &contours);
    vtkNew<vtkPoints> points;
    points->SetData(positions);
    vtkNew<vtkCellArray> cells;
    cells->SetData(offsets, corners);
    output->SetPoints(points);
    lines ? output->SetLines(cells) : output->SetPolys(cells);
    output->GetCellData()->SetScalars(values);
    output->GetCellData()->AddArray(slices);
    return TRC_OK;
}

bool writeTable(const trc_contour_summary &summary, trocar::BufferPool *pool, vtkTable *table)
{
    auto add = [&](const char *name, int type, auto **rows) {
        auto column = trocar::newRows(name, type, summary.region_count, rows, pool);
        if (column)
            table->AddColumn(column);
        return column != nullptr;
    };
    trc_region_columns to{};
    bool whole = add("Slice", VTK_INT, &to.slices) && add("Value", VTK_DOUBLE, &to.values) &&
                 add("Area", VTK_DOUBLE, &to.areas) &&
                 add("Perimeter", VTK_DOUBLE, &to.perimeters) && add("Holes", VTK_INT, &to.holes) &&
                 add("Centroid", VTK_DOUBLE, &to.centroids) &&
                 add("Diameter", VTK_DOUBLE, &to.diameters) && add("Mean", VTK_DOUBLE, &to.means);
    if (whole)
        trc_tabulate_regions(summary.regions, summary.region_count, &to);
    return whole;
}

bool writeVolumes(const trc_contour_summary &summary, vtkPolyData *output, vtkTable *table)
{
    for (auto [name, source] :
         {std::pair{"Values", summary.values}, {"Volumes", summary.volumes}}) {
        double *rows = nullptr;
        auto array = trocar::newRows(name, VTK_DOUBLE, summary.value_count, &rows);
        if (!array)
            return false;
        std::copy_n(source, summary.value_count, rows);
        output->GetFieldData()->AddArray(array);
        table->GetFieldData()->AddArray(array);
    }
    return true;
}
} // namespace

// Holds everything that uses the core's types, which ParaView's wrapping tools must not see.
struct vtkSliceContours::Internals {
    vtkSliceContours &filter;
    trocar::CoreRunner runner{};
    trocar::BufferPool pool{};
    trocar::DistributedImage input{};
    std::unique_ptr<trc_contourer, void (*)(trc_contourer *)> core{nullptr, trc_contourer_destroy};

    [[nodiscard]] trc_contour_request makeRequest(const trc_volume &volume,
                                                  const trocar::Extent &extent) const;
    trc_status run(vtkPolyData *output, vtkTable *table, trc_ranks *ranks, trc_error *error);
};

trc_contour_request vtkSliceContours::Internals::makeRequest(const trc_volume &volume,
                                                             const trocar::Extent &extent) const
{
    vtkSliceContours &f = this->filter;
    trc_contour_request request = trc_contour_request_default(&volume);
    request.mode = static_cast<trc_contour_mode>(f.Mode);
    request.values = f.Values.data();
    request.value_count = static_cast<int>(f.Values.size());
    request.background = f.BackgroundLabel;
    request.axis = f.SliceAxis;
    for (ptrdiff_t axis = 0; axis < 3; axis++)
        request.numbers[axis] = extent[2 * axis];
    // The range 0 to -1 means all slices. An end of -1 means the last slice, unless the range
    // starts at a negative index.
    if (f.Slices[1] != -1 || f.Slices[0] != 0)
        request.first = f.Slices[0];
    if (f.Slices[1] != -1 || f.Slices[0] < 0)
        request.last = f.Slices[1];
    request.step = f.Slices[2];
    request.join_lines = f.JoinLines;
    request.merge_cells = f.MergeCells;
    request.measure = f.Measure;
    const double middle[3] = {(volume.size[0] - 1) / 2.0, (volume.size[1] - 1) / 2.0,
                              (volume.size[2] - 1) / 2.0};
    std::copy_n(f.SeedPoint, 3, request.seed);
    if (f.SeedPoint[0] == unsetSeed)
        trc_matrix_apply(&volume.index_to_world, middle, request.seed);
    std::copy_n(f.Window, 2, request.window);
    request.tolerance = f.Tolerance;
    request.progress = trocar::progressOf(&f);
    return request;
}

trc_status vtkSliceContours::Internals::run(vtkPolyData *output, vtkTable *table, trc_ranks *ranks,
                                            trc_error *error)
{
    trocar::ArraySelection chosen;
    trocar::Volume volume;
    TRC_TRY(this->input.selectChosen(&this->filter, this->filter.Component, ranks, &chosen, error));
    TRC_TRY(trocar::viewVolume(chosen, &volume, error));
    if (!this->core) {
        trc_contourer *made = nullptr;
        TRC_TRY(trc_contourer_create(&made, error));
        this->core.reset(made);
    }
    trc_contour_request request = this->makeRequest(volume.view, chosen.extent);
    request.modality = trocar::statedModality(chosen);
    trc_contour_summary summary;
    TRC_TRY(trc_contourer_run(this->core.get(), &request, &summary, error));
    bool seeded = request.mode == TRC_CONTOUR_REGION;
    TRC_TRY(writeContours(this->core.get(), summary.contours,
                          seeded || request.mode == TRC_CONTOUR_LINES, &this->pool, output, error));
    if (request.mode == TRC_CONTOUR_LABELS)
        TRC_TRY(colorCellsByLabel(trocar::readLabelTable(chosen.image), "Value", output, error));
    if (seeded) {
        trocar::addField(output, "LowestValue", summary.limits[0]);
        trocar::addField(output, "HighestValue", summary.limits[1]);
    }
    if (request.measure &&
        !(writeVolumes(summary, output, table) && writeTable(summary, &this->pool, table)))
        return failForMemory(error);
    this->pool.trim();
    return TRC_OK;
}

vtkStandardNewMacro(vtkSliceContours);

vtkSliceContours::vtkSliceContours() : Internal(new Internals{*this})
{
    this->SetNumberOfOutputPorts(2);
}

vtkSliceContours::~vtkSliceContours() = default;

void vtkSliceContours::AddValue(double value)
{
    this->Values.push_back(value);
    this->Modified();
}

void vtkSliceContours::ClearValues()
{
    this->Values.clear();
    this->Modified();
}

int vtkSliceContours::FillInputPortInformation(int /*port*/, vtkInformation *info)
{
    trocar::describeImagePort(info);
    return 1;
}

int vtkSliceContours::FillOutputPortInformation(int port, vtkInformation *info)
{
    info->Set(vtkDataObject::DATA_TYPE_NAME(), port ? "vtkTable" : "vtkPolyData");
    return 1;
}

int vtkSliceContours::RequestUpdateExtent(vtkInformation *request, vtkInformationVector **inputs,
                                          vtkInformationVector *outputs)
{
    trocar::requestWhole(inputs[0], trocar::ranksOf(request, outputs));
    return 1;
}

int vtkSliceContours::RequestData(vtkInformation *request, vtkInformationVector ** /*inputs*/,
                                  vtkInformationVector *outputs)
{
    trc_ranks *ranks = trocar::ranksOf(request, outputs);
    if (ranks || trocar::isFirstPiece(request, outputs))
        this->Internal->runner.run(this, outputs, ranks, [&](trc_error *error) {
            return this->Internal->run(vtkPolyData::GetData(outputs), vtkTable::GetData(outputs, 1),
                                       ranks, error);
        });
    return 1;
}
