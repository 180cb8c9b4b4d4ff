// Drives the ray tracer for both the RayTrace filter and the Ray Traced representation.
#ifndef TROCAR_RAYTRACE_TRACER_H
#define TROCAR_RAYTRACE_TRACER_H

#include "Common/pipeline/Arrays.h"
#include "Common/scene/World.h"
#include "Common/view/Backend.h"
#include "cuda/gpu_world.h"
#include "cuda/self_test.h"

namespace trocar
{
// An instance and its material. Each of the arrays may be null.
struct Surface {
    Instance instance;
    trc_finish finish;
    vtkSmartPointer<vtkDataArray> normals{}, materials{};
    vtkSmartPointer<vtkDataArray> pointColors{}, cellColors{}; // as RGB or RGBA bytes
    // For colours that are mapped after interpolation, as vtkMapper makes them: texture coordinates
    // and the colour map's texture.
    vtkSmartPointer<vtkDataArray> colorCoordinates{}, colorTexture{};
};

// Returns the cell array Material that NFFReader writes, or null if `surface` has none.
vtkDataArray *findMaterials(vtkPolyData *surface);

bool mayBeTranslucent(const Surface &surface);

class Tracer
{
public:
    vtkPolyData *surfaceOf(vtkDataSet *data) { return this->world.surfaceOf(data); }

    // Collective. Sets the surfaces to render. It rebuilds the BVH only if the geometry has
    // changed, and the materials only if they have.
    trc_status update(std::vector<Surface> surfaces, trc_ranks *ranks, trc_error *error);

    // Renders the surfaces of the last update() into `image`.
    trc_status trace(const trc_raytrace_view &view, const trc_image &image, Backend wanted,
                     trc_ray_counts *counts, trc_error *error);
    [[nodiscard]] Backend usedBackend() const { return this->fallback.used(); }

private:
    trc_status traceOnGpu(const trc_raytrace_view &view, const trc_image &image,
                          trc_ray_counts *counts, trc_error *error);

    World world;
    // The world whose materials were last set. It expires when `world` is rebuilt.
    std::weak_ptr<trc_world> worldWithMaterials;
    std::vector<double> materialsKey; // changes whenever a material does
    std::unique_ptr<trc_gpu_world, void (*)(trc_gpu_world *)> gpuWorld{nullptr,
                                                                       trc_gpu_world_destroy};
    GpuFallback fallback{trc_gpu_test_raytrace};
};
} // namespace trocar
#endif
