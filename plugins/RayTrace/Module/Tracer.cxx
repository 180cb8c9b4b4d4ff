#include "Tracer.h"

#include "Common/Arrays.h"
#include "cuda/self_test.h"

#include <vtkCellData.h>
#include <vtkFloatArray.h>
#include <vtkPointData.h>

namespace trocar
{
namespace
{
void sign(const Surface &surface, std::vector<double> *signature)
{
    const trc_finish &f = surface.finish;
    signature->insert(signature->end(),
                      {f.color[0], f.color[1], f.color[2], f.opacity, f.ambient, f.diffuse,
                       f.specular, f.shininess, f.reflection, f.refractive_index});
    for (vtkDataArray *array : {surface.normals, surface.materials, surface.pointColors,
                                surface.cellColors, surface.places, surface.ramp})
        signature->push_back(array ? static_cast<double>(array->GetMTime()) : 0);
}

trc_status checkSizes(const Surface &surface, trc_error *error)
{
    vtkIdType points = surface.piece.surface->GetNumberOfPoints();
    vtkIdType cells = surface.piece.surface->GetNumberOfCells();
    for (auto [array, count] : {std::pair{surface.normals, points},
                                {surface.pointColors, points},
                                {surface.places, points},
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

// Makes the surface's normals a plain block.
trc_coat viewCoat(Surface &surface)
{
    vtkPolyData *data = surface.piece.surface;
    vtkIdType firstFace = data->GetNumberOfVerts() + data->GetNumberOfLines();
    trc_coat coat = {surface.finish,
                     viewTuples(surface.normals, &surface.normals),
                     viewColors(surface.cellColors, firstFace),
                     viewColors(surface.pointColors, 0),
                     {},
                     nullptr};
    // The ramp's second row is the colour of NaN.
    if (surface.places)
        coat.ramp = {static_cast<const float(*)[2]>(surface.places->GetVoidPointer(0)),
                     static_cast<const uint8_t(*)[4]>(surface.ramp->GetVoidPointer(0)),
                     static_cast<int>(surface.ramp->GetNumberOfTuples() / 2)};
    if (surface.materials)
        coat.materials =
            static_cast<const trc_face_material *>(surface.materials->GetVoidPointer(0)) +
            firstFace;
    return coat;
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
    for (vtkDataArray *colors : {surface.pointColors, surface.cellColors, surface.ramp})
        translucent |=
            colors && colors->GetNumberOfComponents() == 4 && colors->GetRange(3)[0] < 255;
    return translucent;
}

trc_status Tracer::update(std::vector<Surface> surfaces, trc_ranks *ranks, trc_error *error)
{
    std::vector<Piece> pieces;
    std::vector<double> now;
    for (const Surface &surface : surfaces) {
        TRC_TRY(checkSizes(surface, error));
        pieces.push_back(surface.piece);
        pieces.back().exact = !surface.pointColors && !surface.places;
        sign(surface, &now);
    }
    TRC_TRY(this->world.update(pieces, ranks, error));
    if (this->coated.expired()) {
        this->copy.reset();
        this->gpuFailed = false;
    }
    if (!trc_ranks_any(ranks, this->coated.expired() || now != this->coats))
        return TRC_OK;
    this->coated = this->world.core();
    this->coats = {-1};
    std::vector<trc_coat> own;
    std::vector<trc_polygons> sizes(surfaces.size());
    for (Surface &surface : surfaces) {
        sizes[own.size()].point_count = surface.piece.surface->GetNumberOfPoints();
        sizes[own.size()].face_count = surface.piece.surface->GetNumberOfPolys();
        own.push_back(viewCoat(surface));
    }
    trc_gathered all = {};
    Gathered owner(&all, trc_gathered_free);
    TRC_TRY(trc_gather_coats(ranks, own.data(), sizes.data(), static_cast<int>(own.size()), &all,
                             error));
    TRC_TRY(trc_world_coat(this->world.core().get(), static_cast<const trc_coat *>(all.items.items),
                           error));
    this->coats = now;
    return TRC_OK;
}

trc_status Tracer::traceOnGpu(const trc_raytrace_view &view, const trc_image &image,
                              trc_ray_counts *counts, trc_error *error)
{
    if (!this->copy) {
        trc_gpu_world *made = nullptr;
        TRC_TRY(trc_gpu_world_create(this->world.core().get(), &made, error));
        this->copy.reset(made);
    }
    return trc_gpu_raytrace(this->copy.get(), &view, nullptr, &image, counts, error);
}

trc_status Tracer::trace(const trc_raytrace_view &view, const trc_image &image, Backend *backend,
                         trc_ray_counts *counts, trc_error *error)
{
    bool optional = *backend == Backend::Auto;
    bool onGpu = !(optional && this->gpuFailed) && triesGpu(*backend, trc_gpu_test_raytrace);
    trc_error cause;
    if (onGpu) {
        trc_status status = this->traceOnGpu(view, image, counts, &cause);
        if (status == TRC_OK || status == TRC_ABORTED || !optional) {
            *backend = Backend::CUDA;
            return status == TRC_OK ? status : trc_fail(error, status, "%s", cause.message);
        }
        this->copy.reset();
    }
    *backend = Backend::CPU;
    TRC_TRY(trc_raytrace(this->world.core().get(), &view, &image, counts, error));
    // The CPU has succeeded, so the fault was the GPU's and not the scene's.
    if (onGpu) {
        this->gpuFailed = true;
        reportGpuFallback(cause);
    }
    return TRC_OK;
}
} // namespace trocar
