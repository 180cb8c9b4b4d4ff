// The ray tracer as both the filter and the representation use it.
#ifndef TROCAR_RAYTRACE_TRACER_H
#define TROCAR_RAYTRACE_TRACER_H

#include "Common/pipeline/Arrays.h"
#include "Common/scene/World.h"
#include "Common/view/Backend.h"
#include "cuda/gpu_world.h"
#include "cuda/self_test.h"

namespace trocar
{
// A piece and how it looks. The arrays are optional.
struct Surface {
    Instance instance;
    trc_finish finish;
    vtkSmartPointer<vtkDataArray> normals{}, materials{};
    vtkSmartPointer<vtkDataArray> pointColors{}, cellColors{};        // of bytes
    vtkSmartPointer<vtkDataArray> colorCoordinates{}, colorTexture{}; // as a vtkMapper makes them
};

// Null if `surface` has none.
vtkDataArray *findMaterials(vtkPolyData *surface);

bool mayBeTranslucent(const Surface &surface);

class Tracer
{
public:
    vtkPolyData *surfaceOf(vtkDataSet *data) { return this->world.surfaceOf(data); }

    // Collective. Keeps whatever the surfaces leave unchanged.
    trc_status update(std::vector<Surface> surfaces, trc_ranks *ranks, trc_error *error);

    // Renders the surfaces of the last update() into `image`.
    trc_status trace(const trc_raytrace_view &view, const trc_image &image, Backend wanted,
                     trc_ray_counts *counts, trc_error *error);
    [[nodiscard]] Backend usedBackend() const { return this->fallback.used(); }

private:
    trc_status traceOnGpu(const trc_raytrace_view &view, const trc_image &image,
                          trc_ray_counts *counts, trc_error *error);

    World world;
    std::weak_ptr<trc_world> worldWithMaterials;
    std::vector<double> materialsKey; // what they were made from
    std::unique_ptr<trc_gpu_world, void (*)(trc_gpu_world *)> gpuWorld{nullptr,
                                                                       trc_gpu_world_destroy};
    GpuFallback fallback{trc_gpu_test_raytrace};
};
} // namespace trocar
#endif
