#include "CuttingSurface.h"

#include <vtkAppendPolyData.h>
#include <vtkCellArray.h>
#include <vtkCompositeDataSet.h>
#include <vtkGeometryFilter.h>
#include <vtkPolyData.h>
#include <vtkTriangleFilter.h>

#include <algorithm>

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

trc_status CuttingSurface::view(vtkDataObject *input, trc_surface *surface, trc_error *error)
{
    *surface = {};
    std::vector<vtkDataSet *> parts = vtkCompositeDataSet::GetDataSets(input);
    vtkMTimeType latest = input ? input->GetMTime() : 0;
    vtkIdType count = 0;
    for (vtkDataSet *part : parts) {
        latest = std::max(latest, part->GetMTime());
        count += part->GetNumberOfPoints();
    }
    if (count == 0)
        return TRC_OK;
    if (latest != this->time) {
        vtkSmartPointer<vtkPolyData> mesh = triangulate(parts);
        if (mesh->GetNumberOfPolys() == 0)
            return trc_fail(error, TRC_INVALID,
                            "The cutting surface has only points or lines. Extrude it into a "
                            "surface, or use Incisions.");
        this->points->DeepCopy(mesh->GetPoints()->GetData());
        this->triangles->DeepCopy(mesh->GetPolys()->GetConnectivityArray());
        this->time = latest;
    }
    static_assert(sizeof(vtkTypeInt64) == sizeof(int64_t));
    *surface = {this->points->GetPointer(0),
                reinterpret_cast<const int64_t *>(this->triangles->GetPointer(0)),
                static_cast<size_t>(this->points->GetNumberOfTuples()),
                static_cast<size_t>(this->triangles->GetNumberOfValues() / 3)};
    return TRC_OK;
}
} // namespace trocar
