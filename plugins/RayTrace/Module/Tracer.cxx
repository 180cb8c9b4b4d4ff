#include "Tracer.h"

#include "Common/pipeline/Arrays.h"

#include <vtkCellData.h>
#include <vtkFloatArray.h>
#include <vtkPointData.h>

namespace trocar
{
namespace
{
// Appends numbers that change whenever the material of `surface` does.
void appendKey(const Surface &surface, std::vector<double> *key)
{
    const trc_finish &f = surface.finish;
    key->insert(key->end(), {f.color[0], f.color[1], f.color[2], f.opacity, f.ambient, f.diffuse,
                             f.specular, f.shininess, f.reflection, f.refractive_index});
    for (vtkDataArray *array : {surface.normals, surface.materials, surface.pointColors,
                                surface.cellColors, surface.colorCoordinates, surface.colorTexture})
        key->push_back(array ? static_cast<double>(array->GetMTime()) : 0);
}

trc_status checkSizes(const Surface &surface, trc_error *error)
{
    vtkIdType points = surface.instance.surface->GetNumberOfPoints();
    vtkIdType cells = surface.instance.surface->GetNumberOfCells();
    for (auto [array, count] : {std::pair{surface.normals, points},
                                {surface.pointColors, points},
                                {surface.colorCoordinates, points},
                                {surface.cellColors, cells},
                                {surface.materials, cells}})
        if (array && array->GetNumberOfTuples() < count)
            return trc_fail(error, TRC_INVALID,
                            "An array of normals, colours or materials is too short. Repair the "
                            "surface.");
    return TRC_OK;
}

trc_colors viewColors(vtkDataArray *bytes, vtkIdType first)
{
    if (!bytes)
        return {};
    int components = bytes->GetNumberOfComponents();
    return {static_cast<const uint8_t *>(bytes->GetVoidPointer(first * components)), components};
}

// Returns the core's view of the material of `surface`, whose normals it may replace with a
// contiguous copy.
trc_coat viewMaterial(Surface &surface)
{
    vtkPolyData *data = surface.instance.surface;
    vtkIdType firstFace = data->GetNumberOfVerts() + data->GetNumberOfLines();
    trc_coat material = {surface.finish,
                         viewTuples(surface.normals, &surface.normals),
                         viewColors(surface.cellColors, firstFace),
                         viewColors(surface.pointColors, 0),
                         {},
                         nullptr};
    // The texture's second row is the colour of NaN.
    if (surface.colorCoordinates)
        material.ramp = {
            static_cast<const float(*)[2]>(surface.colorCoordinates->GetVoidPointer(0)),
            static_cast<const uint8_t(*)[4]>(surface.colorTexture->GetVoidPointer(0)),
            static_cast<int>(surface.colorTexture->GetNumberOfTuples() / 2)};
    if (surface.materials)
        material.materials =
            static_cast<const trc_face_material *>(surface.materials->GetVoidPointer(0)) +
            firstFace;
    return material;
}
} // namespace

vtkDataArray *findMaterials(vtkPolyData *surface)
{
    auto *array = vtkFloatArray::FastDownCast(surface->GetCellData()->GetAbstractArray("Material"));
    return array && array->GetNumberOfComponents() == sizeof(trc_face_material) / sizeof(float)
               ? array
               : nullptr;
}

bool mayBeTranslucent(const Surface &surface)
{
    constexpr int transmission = offsetof(trc_face_material, transmission) / sizeof(float);
    bool translucent = surface.finish.opacity < 1 ||
                       (surface.materials && surface.materials->GetRange(transmission)[1] > 0);
    for (vtkDataArray *colors : {surface.pointColors, surface.cellColors, surface.colorTexture})
        translucent |=
            colors && colors->GetNumberOfComponents() == 4 && colors->GetRange(3)[0] < 255;
    return translucent;
}

trc_status Tracer::update(std::vector<Surface> surfaces, trc_ranks *ranks, trc_error *error)
{
    std::vector<Instance> instances;
    std::vector<double> now;
    for (const Surface &surface : surfaces) {
        TRC_TRY(checkSizes(surface, error));
        instances.push_back(surface.instance);
        instances.back().exact = !surface.pointColors && !surface.colorCoordinates;
        appendKey(surface, &now);
    }
    TRC_TRY(this->world.update(instances, ranks, error));
    if (this->worldWithMaterials.expired()) {
        this->gpuWorld.reset();
        this->fallback.reset();
    }
    if (!trc_ranks_any(ranks, this->worldWithMaterials.expired() || now != this->materialsKey))
        return TRC_OK;
    this->worldWithMaterials = this->world.core();
    // No real key equals this one, so a failure below makes the next call try again.
    this->materialsKey = {-1};
    std::vector<trc_coat> own;
    std::vector<trc_polygons> sizes(surfaces.size());
    for (Surface &surface : surfaces) {
        sizes[own.size()].point_count = surface.instance.surface->GetNumberOfPoints();
        sizes[own.size()].face_count = surface.instance.surface->GetNumberOfPolys();
        own.push_back(viewMaterial(surface));
    }
    trc_gathered all = {};
    Gathered owner(&all, trc_gathered_free);
    TRC_TRY(trc_gather_materials(ranks, own.data(), sizes.data(), static_cast<int>(own.size()),
                                 &all, error));
    TRC_TRY(trc_world_coat(this->world.core().get(), static_cast<const trc_coat *>(all.items.items),
                           error));
    this->materialsKey = now;
    return TRC_OK;
}

trc_status Tracer::traceOnGpu(const trc_raytrace_view &view, const trc_image &image,
                              trc_ray_counts *counts, trc_error *error)
{
    if (!this->gpuWorld) {
        trc_gpu_world *made = nullptr;
        TRC_TRY(trc_gpu_world_create(this->world.core().get(), &made, error));
        this->gpuWorld.reset(made);
    }
    return trc_gpu_raytrace(this->gpuWorld.get(), &view, nullptr, &image, counts, error);
}

trc_status Tracer::trace(const trc_raytrace_view &view, const trc_image &image, Backend wanted,
                         trc_ray_counts *counts, trc_error *error)
{
    bool onGpu = this->fallback.begin(wanted);
    trc_error cause;
    if (onGpu) {
        trc_status status = this->traceOnGpu(view, image, counts, &cause);
        if (status == TRC_OK)
            return TRC_OK;
        if (status == TRC_ABORTED || !this->fallback.isAllowed())
            return trc_fail(error, status, "%s", cause.message);
        this->gpuWorld.reset();
    }
    TRC_TRY(trc_raytrace(this->world.core().get(), &view, &image, counts, error));
    // The CPU has succeeded, so any failure above was the GPU's and not the scene's.
    this->fallback.finish(onGpu ? &cause : nullptr);
    return TRC_OK;
}
} // namespace trocar
