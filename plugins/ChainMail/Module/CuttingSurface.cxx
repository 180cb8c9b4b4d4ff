#include "CuttingSurface.h"

#include "Common/mpi/Ranks.h"

#include <vtkAppendPolyData.h>
#include <vtkCellArray.h>
#include <vtkCompositeDataSet.h>
#include <vtkDataArrayRange.h>
#include <vtkGeometryFilter.h>
#include <vtkPolyData.h>
#include <vtkTriangleFilter.h>

#include <algorithm>
#include <numeric>

namespace trocar
{
namespace
{
vtkSmartPointer<vtkPolyData> triangulate(const std::vector<vtkDataSet *> &parts)
{
    vtkNew<vtkAppendPolyData> all;
    all->SetOutputPointsPrecision(vtkAlgorithm::DOUBLE_PRECISION);
    all->AddInputData(vtkNew<vtkPolyData>());
    for (vtkDataSet *part : parts) {
        vtkNew<vtkGeometryFilter> outside;
        outside->SetInputData(part);
        all->AddInputConnection(outside->GetOutputPort());
    }
    vtkNew<vtkTriangleFilter> triangles;
    triangles->SetInputConnection(all->GetOutputPort());
    triangles->Update();
    return triangles->GetOutput();
}
} // namespace

trc_status CuttingSurface::read(vtkDataObject *input, trc_ranks *ranks, trc_error *error)
{
    *this = {};
    vtkSmartPointer<vtkPolyData> mesh = triangulate(vtkCompositeDataSet::GetDataSets(input));
    if (mesh->GetNumberOfPolys() > 0) {
        auto positions = vtk::DataArrayValueRange(mesh->GetPoints()->GetData());
        auto corners = vtk::DataArrayValueRange(mesh->GetPolys()->GetConnectivityArray());
        this->points.assign(positions.begin(), positions.end());
        this->triangles.assign(corners.begin(), corners.end());
    }
    // The ranks' points are concatenated, so this rank's indices shift by the points before them.
    std::vector<size_t> counts = {this->points.size() / 3};
    TRC_TRY(allGather(ranks, &counts, error));
    auto first =
        std::accumulate(counts.begin(), counts.begin() + (ranks ? ranks->rank : 0), size_t{0});
    for (int64_t &corner : this->triangles)
        corner += static_cast<int64_t>(first);
    TRC_TRY(allGather(ranks, &this->points, error));
    TRC_TRY(allGather(ranks, &this->triangles, error));
    if (this->triangles.empty() &&
        trc_ranks_any(ranks, input->GetNumberOfElements(vtkDataObject::POINT) > 0))
        return trc_fail(error, TRC_INVALID,
                        "The cutting surface has only points or lines. Extrude it into a "
                        "surface, or use Incisions.");
    return TRC_OK;
}

trc_status CuttingSurface::view(vtkDataObject *input, trc_ranks *ranks, trc_surface *surface,
                                trc_error *error)
{
    *surface = {};
    if (!input)
        return TRC_OK;
    vtkMTimeType latest = input->GetMTime();
    for (vtkDataSet *part : vtkCompositeDataSet::GetDataSets(input))
        latest = std::max(latest, part->GetMTime());
    if (trc_ranks_any(ranks, latest != this->time))
        TRC_TRY(this->read(input, ranks, error));
    this->time = latest;
    *surface = {this->points.data(), this->triangles.data(), this->points.size() / 3,
                this->triangles.size() / 3};
    return TRC_OK;
}
} // namespace trocar
