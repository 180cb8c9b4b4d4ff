#include "vtkMultiLight.h"

#include "Common/lights/Lights.h"
#include "Common/mpi/Ranks.h"
#include "Common/pipeline/Arrays.h"
#include "Common/pipeline/CoreRunner.h"
#include "Common/pipeline/Requests.h"
#include "Common/scene/World.h"
#include "Normals.h"
#include "lighting/rigs.h"
#include "raytrace/shadows.h"

#include <vtkBoundingBox.h>
#include <vtkCompositeDataIterator.h>
#include <vtkCompositeDataSet.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>
#include <vtkPointSet.h>
#include <vtkStreamingDemandDrivenPipeline.h>
#include <vtkUnstructuredGrid.h>

#include <algorithm>

namespace
{
struct Surface {
    vtkPointSet *input, *output;
    int part = 0; // the part of the shadow world that has the input's points
};

trc_status addSurface(vtkDataObject *input, vtkDataObject *output, std::vector<Surface> *surfaces,
                      trc_error *error)
{
    output->ShallowCopy(input);
    if (input->GetNumberOfElements(vtkDataObject::POINT) +
            input->GetNumberOfElements(vtkDataObject::ROW) ==
        0)
        return TRC_OK;
    if (!vtkPointSet::SafeDownCast(input))
        return trc_fail(error, TRC_INVALID,
                        "A %s is not a surface. Apply Extract Surface or Contour first.",
                        input->GetClassName());
    surfaces->push_back({vtkPointSet::SafeDownCast(input), vtkPointSet::SafeDownCast(output)});
    return TRC_OK;
}

// Makes `output` a shallow copy of `input` whose blocks can take new arrays, and lists the blocks.
trc_status copySurfaces(vtkDataObject *input, vtkDataObject *output, std::vector<Surface> *surfaces,
                        trc_error *error)
{
    auto *group = vtkCompositeDataSet::SafeDownCast(input);
    if (!group)
        return addSurface(input, output, surfaces, error);
    auto *copies = vtkCompositeDataSet::SafeDownCast(output);
    copies->CopyStructure(group);
    copies->GetFieldData()->ShallowCopy(group->GetFieldData());
    auto part = vtk::TakeSmartPointer(group->NewIterator());
    for (part->InitTraversal(); !part->IsDoneWithTraversal(); part->GoToNextItem()) {
        auto copy = vtk::TakeSmartPointer(part->GetCurrentDataObject()->NewInstance());
        TRC_TRY(addSurface(part->GetCurrentDataObject(), copy, surfaces, error));
        copies->SetDataSet(part, copy);
    }
    return TRC_OK;
}

void dropGhostCells(vtkPointSet *surface)
{
    if (!surface->HasAnyGhostCells())
        return;
    if (auto *polygons = vtkPolyData::SafeDownCast(surface))
        polygons->RemoveGhostCells();
    else if (auto *grid = vtkUnstructuredGrid::SafeDownCast(surface))
        grid->RemoveGhostCells();
}

int countGhostLevels(vtkInformationVector *outputs)
{
    return outputs->GetInformationObject(0)->Get(
        vtkStreamingDemandDrivenPipeline::UPDATE_NUMBER_OF_GHOST_LEVELS());
}
} // namespace

// Holds everything that uses the core's types, which ParaView's wrapping tools must not see.
struct vtkMultiLight::Internals {
    vtkMultiLight &filter;
    trocar::CoreRunner runner{};
    trocar::InputLights lights{};
    trocar::Normals normals{};
    trocar::World world{};
    trocar::BufferPool pool{};
    trc_light rig[TRC_MOST_RIG_LIGHTS]{};
    trc_ranks *ranks = nullptr;
    bool anyNormals = false, anyColors = false;

    [[nodiscard]] bool wantsColors() const
    {
        return !this->filter.DiffuseArray.empty() && this->filter.DiffuseArray != "None";
    }

    trc_status setUpIllumination(const std::vector<Surface> &surfaces,
                                 trc_illumination *illumination, trc_error *error);
    trc_status buildWorld(std::vector<Surface> *surfaces, trc_error *error);
    trc_status lightSurface(const Surface &surface, trc_illumination illumination,
                            trc_error *error);
    trc_status run(vtkDataObject *input, vtkDataObject *output, trc_error *error);
};

trc_status vtkMultiLight::Internals::setUpIllumination(const std::vector<Surface> &surfaces,
                                                       trc_illumination *illumination,
                                                       trc_error *error)
{
    vtkMultiLight &f = this->filter;
    std::copy_n(f.GlobalAmbient, 3, illumination->global_ambient);
    std::copy_n(f.EmissionColor, 3, illumination->material.emission);
    std::copy_n(f.AmbientColor, 3, illumination->material.ambient);
    std::copy_n(f.DiffuseColor, 3, illumination->material.diffuse);
    std::copy_n(f.SpecularColor, 3, illumination->material.specular);
    std::copy_n(f.EyePosition, 3, illumination->eye);
    illumination->material.shininess = f.Shininess;
    illumination->material.model = static_cast<trc_highlight>(f.Model);
    illumination->two_sided = f.TwoSided;
    illumination->progress = trocar::progressOf(&f);
    TRC_TRY(this->lights.update(&f, 1, this->ranks, error));
    illumination->lights = this->lights.all().data();
    illumination->light_count = static_cast<int>(this->lights.all().size());
    if (f.GetNumberOfInputConnections(1) > 0)
        return TRC_OK;
    vtkBoundingBox around;
    for (const Surface &surface : surfaces)
        trocar::addFinitePoints(surface.input->GetPoints(), &around);
    double bounds[6];
    around.GetBounds(bounds);
    TRC_TRY(trocar::allReduceBounds(this->ranks, bounds, error));
    if (surfaces.empty())
        return TRC_OK;
    illumination->lights = this->rig;
    return trc_rig_make(static_cast<trc_rig>(f.Rig), bounds, illumination->eye, this->rig,
                        &illumination->light_count, error);
}

trc_status vtkMultiLight::Internals::buildWorld(std::vector<Surface> *surfaces, trc_error *error)
{
    if (!this->filter.Shadows) {
        this->world = {};
        return TRC_OK;
    }
    std::vector<trocar::Instance> instances;
    for (Surface &surface : *surfaces) {
        instances.push_back({this->world.surfaceOf(surface.input), trc_matrix_identity(), false});
        // The outer surface of a grid has other points than the grid. Shadows are needed at the
        // grid's points, so those are added as an instance without faces.
        if (instances.back().surface->GetPoints() != surface.input->GetPoints()) {
            instances.push_back(instances.back());
            instances.back().surface = vtkSmartPointer<vtkPolyData>::New();
            instances.back().surface->SetPoints(surface.input->GetPoints());
        }
        surface.part = static_cast<int>(instances.size()) - 1;
    }
    return this->world.update(instances, this->ranks, error);
}

trc_status vtkMultiLight::Internals::lightSurface(const Surface &surface,
                                                  trc_illumination illumination, trc_error *error)
{
    vtkIdType count = surface.input->GetNumberOfPoints();
    vtkSmartPointer<vtkDataArray> normals, storage[3];
    TRC_TRY(this->normals.find(surface.input, &normals, error));
    vtkDataArray *tints =
        this->wantsColors()
            ? surface.input->GetPointData()->GetArray(this->filter.DiffuseArray.c_str())
            : nullptr;
    for (vtkDataArray *array : {normals.Get(), tints})
        if (array && array->GetNumberOfTuples() != count)
            return trc_fail(
                error, TRC_INVALID,
                "The array \"%.80s\" does not have a value for each point. Repair the surface.",
                array->GetName());
    this->anyNormals |= normals != nullptr;
    this->anyColors |= tints != nullptr;
    trc_vertices vertices = {static_cast<size_t>(count),
                             trocar::viewTuples(surface.input->GetPoints()->GetData(), &storage[0]),
                             trocar::viewTuples(normals, &storage[1]),
                             trocar::viewTuples(tints, &storage[2])};
    if (this->filter.Shadows)
        TRC_TRY(trc_world_shadows(this->world.core().get(),
                                  this->world.firstOwnPart() + surface.part, &vertices,
                                  illumination.progress, &illumination.shadows, error));
    auto colors = this->pool.newArray("Color", VTK_UNSIGNED_CHAR, 3, count);
    auto irradiance = this->pool.newArray("Irradiance", VTK_FLOAT, 1, count);
    if (!colors || !irradiance)
        return trc_fail(error, TRC_NO_MEMORY,
                        "Not enough memory for the colours. Close other data.");
    TRC_TRY(trc_light_vertices(&illumination, &vertices,
                               static_cast<uint8_t *>(colors->GetVoidPointer(0)),
                               static_cast<float *>(irradiance->GetVoidPointer(0)), error));
    vtkPointData *arrays = surface.output->GetPointData();
    if (normals && !arrays->GetNormals() && normals->GetNumberOfComponents() == 3)
        arrays->SetNormals(normals);
    arrays->AddArray(irradiance);
    arrays->AddArray(colors);
    arrays->SetActiveScalars("Color");
    return TRC_OK;
}

trc_status vtkMultiLight::Internals::run(vtkDataObject *input, vtkDataObject *output,
                                         trc_error *error)
{
    std::vector<Surface> surfaces;
    trc_illumination illumination = {};
    TRC_TRY(copySurfaces(input, output, &surfaces, error));
    TRC_TRY(this->setUpIllumination(surfaces, &illumination, error));
    TRC_TRY(this->buildWorld(&surfaces, error));
    this->anyNormals = this->anyColors = !trc_ranks_any(this->ranks, !surfaces.empty());
    for (const Surface &surface : surfaces)
        TRC_TRY(this->lightSurface(surface, illumination, error));
    this->normals.prune();
    this->pool.trim();
    if (!trc_ranks_any(this->ranks, this->anyNormals))
        return trc_fail(
            error, TRC_INVALID,
            "The input has no normals, and no faces to compute them from. Give a surface.");
    if (this->wantsColors() && !trc_ranks_any(this->ranks, this->anyColors))
        return trc_fail(error, TRC_INVALID,
                        "The input has no point array of numbers named \"%.80s\". Choose another "
                        "Diffuse Array.",
                        this->filter.DiffuseArray.c_str());
    return TRC_OK;
}

vtkStandardNewMacro(vtkMultiLight);

vtkMultiLight::vtkMultiLight() : Internal(new Internals{*this})
{
    this->SetNumberOfInputPorts(2);
}

vtkMultiLight::~vtkMultiLight() = default;

int vtkMultiLight::FillInputPortInformation(int port, vtkInformation *info)
{
    if (port == 1)
        trocar::describeLightsPort(info);
    return port == 1 || this->Superclass::FillInputPortInformation(port, info);
}

int vtkMultiLight::RequestInformation(vtkInformation * /*request*/,
                                      vtkInformationVector ** /*inputs*/,
                                      vtkInformationVector *outputs)
{
    trocar::mergeTimes(this, outputs);
    return 1;
}

int vtkMultiLight::RequestUpdateExtent(vtkInformation *request, vtkInformationVector **inputs,
                                       vtkInformationVector *outputs)
{
    trc_ranks *ranks = trocar::ranksOf(request, outputs);
    // A normal at the border of a piece depends on the faces beyond it, so ask for ghost cells.
    if (ranks)
        inputs[0]->GetInformationObject(0)->Set(
            vtkStreamingDemandDrivenPipeline::UPDATE_NUMBER_OF_GHOST_LEVELS(),
            countGhostLevels(outputs) + 1);
    trocar::requestWhole(inputs[1], ranks);
    return 1;
}

int vtkMultiLight::RequestData(vtkInformation *request, vtkInformationVector **inputs,
                               vtkInformationVector *outputs)
{
    trc_ranks *ranks = this->Internal->ranks = trocar::ranksOf(request, outputs);
    vtkDataObject *output = vtkDataObject::GetData(outputs);
    this->Internal->runner.run(this, outputs, ranks, [&](trc_error *error) {
        return this->Internal->run(vtkDataObject::GetData(inputs[0]), output, error);
    });
    if (ranks && countGhostLevels(outputs) == 0)
        for (vtkPointSet *surface : vtkCompositeDataSet::GetDataSets<vtkPointSet>(output))
            dropGhostCells(surface);
    return 1;
}
