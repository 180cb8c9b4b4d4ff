// The ray tracer as both the filter and the representation use it.
#ifndef TROCAR_RAYTRACE_TRACER_H
#define TROCAR_RAYTRACE_TRACER_H

#include "Common/Arrays.h"
#include "Common/Backend.h"
#include "Common/World.h"
#include "cuda/gpu_world.h"

namespace trocar
{
// A piece and how it looks. The arrays are optional.
struct Surface {
    Piece piece;
    trc_finish finish;
    vtkSmartPointer<vtkDataArray> normals{}, materials{};
    vtkSmartPointer<vtkDataArray> pointColors{}, cellColors{}; // of bytes
    vtkSmartPointer<vtkDataArray> places{}, ramp{};            // as a vtkMapper makes them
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

    // Sets `backend` to the one that ran.
    trc_status trace(const trc_raytrace_view &view, const trc_image &image, Backend *backend,
                     trc_ray_counts *counts, trc_error *error);

private:
    trc_status traceOnGpu(const trc_raytrace_view &view, const trc_image &image,
                          trc_ray_counts *counts, trc_error *error);

    World world;
    std::weak_ptr<trc_world> coated;
    std::vector<double> coats; // what they were made from
    std::unique_ptr<trc_gpu_world, void (*)(trc_gpu_world *)> copy{nullptr, trc_gpu_world_destroy};
    bool gpuFailed = false; // with this world
};
} // namespace trocar
#endif
