#include "Common/scene/World.h"

#include "Common/pipeline/Arrays.h"
#include "Common/scene/ExactShapes.h"

#include <vtkDataSetAttributes.h>
#include <vtkDataSetSurfaceFilter.h>
#include <vtkNew.h>
#include <vtkTriangleFilter.h>
#include <vtkUnsignedCharArray.h>

namespace trocar
{
namespace
{
vtkSmartPointer<vtkPolyData> extractFaces(vtkDataSet *data)
{
    vtkSmartPointer<vtkPolyData> surface = vtkPolyData::SafeDownCast(data);
    if (!surface) {
        vtkNew<vtkDataSetSurfaceFilter> outside;
        outside->SetInputData(data);
        outside->Update();
        surface = outside->GetOutput();
    }
    if (surface->GetCellGhostArray()) {
        vtkNew<vtkPolyData> shown;
        shown->DeepCopy(surface);
        shown->BuildCells();
        vtkUnsignedCharArray *ghosts = shown->GetCellGhostArray();
        for (vtkIdType cell = 0; cell < ghosts->GetNumberOfValues(); cell++)
            if (ghosts->GetValue(cell) &
                (vtkDataSetAttributes::DUPLICATECELL | vtkDataSetAttributes::HIDDENCELL))
                shown->DeleteCell(cell);
        shown->RemoveDeletedCells();
        surface = shown;
    }
    if (surface->GetNumberOfStrips() == 0)
        return surface;
    vtkNew<vtkTriangleFilter> triangles;
    triangles->SetInputData(surface);
    triangles->PassVertsOff();
    triangles->PassLinesOff();
    triangles->Update();
    return triangles->GetOutput();
}

// Appends numbers that change whenever the geometry of `instance` does.
void appendKey(const Instance &instance, std::vector<double> *key)
{
    vtkCellArray *faces = instance.surface->GetPolys();
    vtkPoints *points = instance.surface->GetPoints();
    for (vtkObject *source : std::initializer_list<vtkObject *>{
             points, faces, faces->GetOffsetsArray(), faces->GetConnectivityArray(),
             instance.exact ? findShapesFingerprint(instance.surface) : nullptr})
        key->push_back(source ? static_cast<double>(source->GetMTime()) : 0);
    for (const auto &row : instance.placement.m)
        key->insert(key->end(), row, row + 4);
}
} // namespace

vtkPolyData *World::surfaceOf(vtkDataSet *data)
{
    if (auto *surface = vtkPolyData::SafeDownCast(data);
        surface && !surface->GetNumberOfStrips() && !surface->GetCellGhostArray())
        return surface;
    vtkSmartPointer<vtkPolyData> &known = this->faces.entryFor(data);
    return known ? known : known = extractFaces(data);
}

trc_status World::update(const std::vector<Instance> &instances, trc_ranks *ranks, trc_error *error)
{
    this->faces.prune();
    std::vector<double> now;
    for (const Instance &instance : instances)
        appendKey(instance, &now);
    if (!trc_ranks_any(ranks, !this->world || now != this->geometryKey))
        return TRC_OK;
    this->world.reset();
    std::vector<vtkSmartPointer<vtkDataArray>> storage(instances.size());
    std::vector<trc_part> parts;
    for (const Instance &instance : instances) {
        trc_polygons polygons =
            viewCells(instance.surface, instance.surface->GetPolys(), &storage[parts.size()]);
        parts.push_back({polygons,
                         instance.exact ? readShapes(instance.surface, polygons) : trc_shapes{},
                         instance.placement});
    }
    trc_gathered all = {};
    Gathered owner(&all, trc_gathered_free);
    TRC_TRY(trc_gather_parts(ranks, parts.data(), static_cast<int>(parts.size()), &all, error));
    trc_world *made = nullptr;
    TRC_TRY(trc_world_create(static_cast<const trc_part *>(all.items.items),
                             static_cast<int>(all.items.count), &made, error));
    this->firstOwn = all.first_own;
    this->world.reset(made, trc_world_destroy);
    this->geometryKey = now;
    return TRC_OK;
}
} // namespace trocar
