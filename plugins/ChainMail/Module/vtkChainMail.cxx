#include "vtkChainMail.h"

#include "Common/mpi/DistributedImage.h"
#include "Common/mpi/Ranks.h"
#include "Common/pipeline/Arrays.h"
#include "Common/pipeline/CoreRunner.h"
#include "Common/pipeline/Modality.h"
#include "Common/pipeline/Requests.h"
#include "Common/pipeline/Tables.h"
#include "CuttingSurface.h"
#include "Deformer.h"
#include "OutputGrids.h"

#include <vtkDataSetAttributes.h>
#include <vtkDoubleArray.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkPolyData.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <algorithm>

using Pipeline = vtkStreamingDemandDrivenPipeline;

namespace
{
void addVectors(vtkImageData *output, const char *name, const double (*vectors)[3], int count)
{
    vtkNew<vtkDoubleArray> array;
    array->SetName(name);
    array->SetNumberOfComponents(3);
    for (int handle = 0; handle < count; handle++)
        array->InsertNextTuple(vectors[handle]);
    output->GetFieldData()->AddArray(array);
}

int countHandles(const trc_chainmail_setup &setup)
{
    return setup.pull_count + (setup.model == TRC_MODEL_ELASTIC ? setup.placement_count : 0);
}

void describeHandles(vtkImageData *output, const trc_chainmail_setup &setup,
                     const trc_chainmail_solution &solution)
{
    addVectors(output, "AchievedMoves", solution.achieved_moves, countHandles(setup));
    trocar::addField(output, "Passes", solution.passes);
    if (setup.model != TRC_MODEL_ELASTIC)
        return;
    addVectors(output, "AchievedTurns", solution.achieved_turns, countHandles(setup));
    addVectors(output, "Forces", solution.forces, countHandles(setup));
    trocar::addField(output, "Settled", !solution.unsettled);
}
} // namespace

// Holds everything that uses the core's types, which ParaView's wrapping tools must not see.
struct vtkChainMail::Internals {
    vtkChainMail &filter;
    trocar::CoreRunner runner{};
    trocar::Tables tables{};
    trocar::CuttingSurface surface{};
    trocar::DistributedImage input{};
    trocar::Deformer deformer{};
    std::vector<trc_tissue> tissues{};
    std::vector<trc_elastic_material> materials{}, labelMaterials{};
    std::vector<trc_incision> incisions{}, softIncisions{}, osteotomies{};
    std::vector<trc_ball> releases{}, pins{};
    std::vector<trc_pull> pulls{};
    std::vector<trc_placement> placements{};
    std::vector<trc_waypoint> waypoints{};

    void addWidgetRows(const trc_volume &scan);
    trc_status makeSetup(const trc_volume &scan, trc_chainmail_setup *setup, trc_error *error);
    trc_status writeVolume(const trocar::ArraySelection &scan, const trocar::OutputPiece &piece,
                           const trc_chainmail_setup &setup, vtkImageData *volume,
                           trc_error *error);
    trc_status run(vtkInformation *request, vtkInformationVector **inputs,
                   vtkInformationVector *outputs, trc_error *error);
};

void vtkChainMail::Internals::addWidgetRows(const trc_volume &scan)
{
    const vtkChainMail &f = this->filter;
    if (f.PlaceIncision)
        this->incisions.push_back(
            trc_incision_inwards(&scan, f.IncisionStart, f.IncisionEnd, f.IncisionDepth));
    const double *centre = f.ReleaseCenter, *from = f.PullFrom, *to = f.PullTo;
    if (f.PlaceRelease)
        this->releases.push_back({{centre[0], centre[1], centre[2]}, f.ReleaseRadius});
    if (f.PlacePull)
        this->pulls.push_back({{from[0], from[1], from[2]},
                               {to[0] - from[0], to[1] - from[1], to[2] - from[2]},
                               f.PullRadius});
}

trc_status vtkChainMail::Internals::makeSetup(const trc_volume &scan, trc_chainmail_setup *setup,
                                              trc_error *error)
{
    TRC_TRY(this->tables.read("Tissues", &this->tissues, error));
    TRC_TRY(this->tables.read("Materials", &this->materials, error));
    TRC_TRY(this->tables.read("LabelMaterials", &this->labelMaterials, error));
    TRC_TRY(this->tables.read("Incisions", &this->incisions, error));
    TRC_TRY(this->tables.read("SoftIncisions", &this->softIncisions, error));
    TRC_TRY(this->tables.read("Osteotomies", &this->osteotomies, error));
    TRC_TRY(this->tables.read("Releases", &this->releases, error));
    TRC_TRY(this->tables.read("Pins", &this->pins, error));
    TRC_TRY(this->tables.read("Pulls", &this->pulls, error));
    TRC_TRY(this->tables.read("Placements", &this->placements, error));
    TRC_TRY(this->tables.read("Waypoints", &this->waypoints, error));
    this->addWidgetRows(scan);
    auto setArray = [](const auto &rows, auto *first, int *count) {
        *first = rows.data();
        *count = static_cast<int>(rows.size());
    };
    *setup = trc_chainmail_setup_default();
    setArray(this->tissues, &setup->tissues, &setup->tissue_count);
    setArray(this->materials, &setup->materials, &setup->material_count);
    setArray(this->labelMaterials, &setup->label_materials, &setup->label_material_count);
    setArray(this->incisions, &setup->incisions, &setup->incision_count);
    setArray(this->softIncisions, &setup->soft_incisions, &setup->soft_incision_count);
    setArray(this->osteotomies, &setup->osteotomies, &setup->osteotomy_count);
    setArray(this->releases, &setup->releases, &setup->release_count);
    setArray(this->pins, &setup->pins, &setup->pin_count);
    setArray(this->pulls, &setup->pulls, &setup->pull_count);
    setArray(this->placements, &setup->placements, &setup->placement_count);
    setArray(this->waypoints, &setup->waypoints, &setup->waypoint_count);
    vtkChainMail &f = this->filter;
    setup->model = static_cast<trc_tissue_model>(f.Model);
    setup->dragging = f.Dragging;
    setup->preset = static_cast<trc_tissue_preset>(f.Preset);
    std::copy_n(f.NodeStride, 3, setup->node_stride);
    setup->anchor = static_cast<trc_anchor>(f.Anchor);
    setup->fraction = f.PullFraction;
    setup->relaxation = f.Relaxation;
    setup->solver = static_cast<trc_solver>(f.Solver);
    setup->progress = trocar::progressOf(&f);
    return TRC_OK;
}

trc_status vtkChainMail::Internals::writeVolume(const trocar::ArraySelection &scan,
                                                const trocar::OutputPiece &piece,
                                                const trc_chainmail_setup &setup,
                                                vtkImageData *volume, trc_error *error)
{
    if (countHandles(setup) == 0 && setup.osteotomy_count == 0 && !scan.ranks) {
        volume->ShallowCopy(scan.image);
        return TRC_OK;
    }
    const trc_box whole = trocar::boxOf(scan.extent);
    volume->SetExtent(trocar::extentOf(trc_box_shift(piece.written, whole.low, 1)).data());
    TRC_TRY(this->deformer.deform(scan, volume, setup.progress, error));
    if (trc_box_is_empty(piece.own))
        volume->Initialize();
    else if (trc_box_count(piece.own) < trc_box_count(piece.written))
        volume->GenerateGhostArray(trocar::extentOf(trc_box_shift(piece.own, whole.low, 1)).data());
    volume->GetFieldData()->ShallowCopy(scan.image->GetFieldData());
    return TRC_OK;
}

trc_status vtkChainMail::Internals::run(vtkInformation *request, vtkInformationVector **inputs,
                                        vtkInformationVector *outputs, trc_error *error)
{
    trc_ranks *ranks = trocar::ranksOf(request, outputs);
    vtkImageData *volume = vtkImageData::GetData(outputs, 0);
    vtkImageData *lattice = vtkImageData::GetData(outputs, 1);
    trocar::ArraySelection scan;
    TRC_TRY(this->input.selectChosen(&this->filter, this->filter.Component, ranks, &scan, error));
    trc_volume geometry = trocar::viewGeometry(scan.image, scan.extent, scan.cellData);
    trc_chainmail_setup setup;
    trc_chainmail_layout layout;
    TRC_TRY(this->makeSetup(geometry, &setup, error));
    setup.modality = trocar::statedModality(scan);
    TRC_TRY(trc_chainmail_lay_out(&geometry, &setup, &layout, error));
    int ghostLevels =
        trocar::requestedOutput(request, outputs)->Get(Pipeline::UPDATE_NUMBER_OF_GHOST_LEVELS());
    auto layOut = [&](const trc_chainmail_layout &sizes) {
        trocar::shapeOutputs(scan.image, scan.extent, geometry, sizes, volume, lattice);
        trocar::publishGeometry(volume, outputs->GetInformationObject(0));
        trocar::publishGeometry(lattice, outputs->GetInformationObject(1));
        return trocar::findOutputPiece(scan, volume, ghostLevels);
    };
    // A source may announce one geometry and deliver another. The extent that this filter announced
    // from the first must still be covered.
    volume->SetExtent(Pipeline::GetWholeExtent(outputs->GetInformationObject(0)));
    trocar::OutputPiece piece = layOut(layout);
    trc_box sources = setup.model == TRC_MODEL_ELASTIC
                          ? trc_box_grow(trc_box_of_size(geometry.size), 1)
                          : trc_chainmail_sources(&layout, piece.written);
    trc_chainmail_solution solution;
    TRC_TRY(this->deformer.setScan(scan, sources, error));
    TRC_TRY(
        this->surface.view(vtkDataObject::GetData(inputs[1]), ranks, &setup.cut_surface, error));
    TRC_TRY(this->deformer.solve(setup, &solution, error));
    piece = layOut(solution.layout); // elastic tissue may swing out further than its handles
    TRC_TRY(this->writeVolume(scan, piece, setup, volume, error));
    if (trocar::isRoot(ranks)) {
        TRC_TRY(this->deformer.writeLattice(solution, lattice, error));
        TRC_TRY(this->deformer.writeMarkers(setup, vtkPolyData::GetData(outputs, 2), error));
    } else {
        lattice->Initialize();
    }
    describeHandles(volume, setup, solution);
    if (solution.unsettled && trocar::isRoot(ranks))
        vtkWarningWithObjectMacro(&this->filter,
                                  "The tissue did not settle, so its shape and the forces are "
                                  "rough. Give shorter moves, or Waypoints that show the way.");
    return TRC_OK;
}

vtkStandardNewMacro(vtkChainMail);

vtkChainMail::vtkChainMail()
    : Internal(new Internals{*this}), Relaxation(trc_chainmail_setup_default().relaxation)
{
    this->SetNumberOfInputPorts(2);
    this->SetNumberOfOutputPorts(3);
}

vtkChainMail::~vtkChainMail() = default;

void vtkChainMail::AddToTable(const char *table, double number)
{
    this->Internal->tables.add(table, number);
    this->Modified();
}

void vtkChainMail::ClearTable(const char *table)
{
    this->Internal->tables.clear(table);
    this->Modified();
}

void vtkChainMail::AddLabelArray(const char *name)
{
    this->Internal->deformer.labelArrays.insert(name ? name : "");
    this->Modified();
}

void vtkChainMail::ClearLabelArrays()
{
    this->Internal->deformer.labelArrays.clear();
    this->Modified();
}

void vtkChainMail::AddSmoothArray(const char *name)
{
    this->Internal->deformer.smoothArrays.insert(name ? name : "");
    this->Modified();
}

void vtkChainMail::ClearSmoothArrays()
{
    this->Internal->deformer.smoothArrays.clear();
    this->Modified();
}

int vtkChainMail::FillInputPortInformation(int port, vtkInformation *info)
{
    port ? info->Set(INPUT_REQUIRED_DATA_TYPE(), "vtkDataObject") : trocar::describeImagePort(info);
    info->Set(INPUT_IS_OPTIONAL(), port);
    return 1;
}

int vtkChainMail::FillOutputPortInformation(int port, vtkInformation *info)
{
    info->Set(vtkDataObject::DATA_TYPE_NAME(), port == 2 ? "vtkPolyData" : "vtkImageData");
    return 1;
}

bool vtkChainMail::TraceBack(const double moved[3], double rest[3])
{
    const trc_chainmail *model = this->Internal->deformer.model();
    trc_origin origin = model ? trc_chainmail_trace_back(model, moved)
                              : trc_origin{{moved[0], moved[1], moved[2]}, false};
    std::copy_n(origin.rest, 3, rest);
    return origin.pinned;
}

// This ignores errors, because RequestData() meets them again and reports them.
int vtkChainMail::RequestInformation(vtkInformation * /*request*/, vtkInformationVector **inputs,
                                     vtkInformationVector *outputs)
{
    vtkNew<vtkImageData> input, volume, lattice;
    input->SetDirectionMatrix(trocar::expectedDirection(this));
    input->CopyInformationFromPipeline(inputs[0]->GetInformationObject(0));
    trocar::Extent whole{};
    Pipeline::GetWholeExtent(inputs[0]->GetInformationObject(0), whole.data());
    volume->SetExtent(whole.data());
    trc_volume scan = trocar::viewGeometry(input, whole, trocar::usesCellArray(this));
    trc_chainmail_setup setup;
    trc_chainmail_layout layout = {{1, 1, 1}, {1, 1, 1}, {}, {}}, valid;
    if (this->Internal->makeSetup(scan, &setup, nullptr) == TRC_OK &&
        trc_chainmail_lay_out(&scan, &setup, &valid, nullptr) == TRC_OK)
        layout = valid;
    trocar::shapeOutputs(input, whole, scan, layout, volume, lattice);
    trocar::publishGeometry(volume, outputs->GetInformationObject(0));
    trocar::publishGeometry(lattice, outputs->GetInformationObject(1));
    outputs->GetInformationObject(2)->Remove(Pipeline::WHOLE_EXTENT());
    trocar::mergeTimes(this, outputs);
    vtkDataObject::SetPointDataActiveScalarInfo(outputs->GetInformationObject(1), VTK_FLOAT, 1);
    return 1;
}

int vtkChainMail::RequestUpdateExtent(vtkInformation *request, vtkInformationVector **inputs,
                                      vtkInformationVector *outputs)
{
    trocar::requestWhole(inputs[0], trocar::ranksOf(request, outputs));
    trocar::requestWhole(inputs[1], trocar::ranksOf(request, outputs), true);
    return 1;
}

int vtkChainMail::RequestData(vtkInformation *request, vtkInformationVector **inputs,
                              vtkInformationVector *outputs)
{
    trc_ranks *ranks = trocar::ranksOf(request, outputs);
    bool done = this->Internal->runner.run(this, outputs, ranks, [&](trc_error *error) {
        return this->Internal->run(request, inputs, outputs, error);
    });
    if (ranks && !done)
        this->Internal->deformer.reset();
    return 1;
}
