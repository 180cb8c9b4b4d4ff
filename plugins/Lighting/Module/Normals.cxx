#include "Normals.h"

#include "Common/pipeline/Arrays.h"
#include "lighting/normals.h"

#include <vtkCellTypes.h>
#include <vtkDataSetSurfaceFilter.h>
#include <vtkDoubleArray.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkTriangleFilter.h>

#include <cstring>
#include <numeric>

namespace trocar
{
namespace
{
// For each point, the sum of the normals of the faces around it.
struct NormalSums {
    vtkSmartPointer<vtkDataArray> array;
    float (*rows)[3] = nullptr;
    size_t count = 0;

    trc_status start(vtkPointSet *surface, trc_error *error)
    {
        this->count = surface->GetNumberOfPoints();
        this->array = newRows("Normals", VTK_FLOAT, this->count, &this->rows);
        if (!this->rows)
            return trc_fail(error, TRC_NO_MEMORY,
                            "Not enough memory for the normals. Close other data.");
        std::memset(this->rows, 0, this->count * sizeof *this->rows);
        return TRC_OK;
    }

    void addPolygons(vtkPolyData *surface) const
    {
        vtkSmartPointer<vtkDataArray> storage;
        trc_polygons polygons = viewCells(surface, surface->GetPolys(), &storage);
        trc_add_face_normals(&polygons, this->rows);
    }
};

trc_status computeForPolyData(vtkPolyData *surface, NormalSums *sums, trc_error *error)
{
    if (surface->GetNumberOfPolys() + surface->GetNumberOfStrips() == 0)
        return TRC_OK;
    TRC_TRY(sums->start(surface, error));
    sums->addPolygons(surface);
    if (surface->GetNumberOfStrips() > 0) {
        vtkNew<vtkPolyData> strips;
        strips->SetPoints(surface->GetPoints());
        strips->SetStrips(surface->GetStrips());
        vtkNew<vtkTriangleFilter> triangles;
        triangles->SetInputData(strips);
        triangles->Update();
        sums->addPolygons(triangles->GetOutput());
    }
    trc_finish_normals(sums->rows, sums->count, 1);
    return TRC_OK;
}

// Returns whether the outer faces of a solid `grid` are wound inwards, as on a left-handed grid.
bool isInsideOut(vtkPointSet *grid, vtkPolyData *outside)
{
    vtkNew<vtkCellTypes> types;
    grid->vtkDataSet::GetCellTypes(types); // the override warns in ParaView 5.11
    for (vtkIdType i = 0; i < types->GetNumberOfTypes(); i++)
        if (unsigned char type = types->GetCellType(i);
            type != VTK_EMPTY_CELL && vtkCellTypes::GetDimension(type) < 3)
            return false;
    vtkSmartPointer<vtkDataArray> storage;
    trc_polygons polygons = viewCells(outside, outside->GetPolys(), &storage);
    return trc_enclosed_volume(&polygons) < 0;
}

// Computes the normals of the outer surface of `grid`. Interior points get zero.
trc_status computeForGrid(vtkPointSet *grid, NormalSums *sums, trc_error *error)
{
    // The surface filter's own original point ids are wrong for curved cells, so the ids pass
    // through it as scalars.
    vtkNew<vtkDoubleArray> pointIds;
    pointIds->SetNumberOfValues(grid->GetNumberOfPoints());
    std::iota(pointIds->Begin(), pointIds->End(), 0.0);
    auto bare = vtk::TakeSmartPointer(grid->NewInstance());
    bare->CopyStructure(grid);
    bare->GetPointData()->SetScalars(pointIds);
    vtkNew<vtkDataSetSurfaceFilter> filter;
    filter->SetInputData(bare);
    filter->Update();
    vtkPolyData *outside = filter->GetOutput();
    NormalSums outer;
    TRC_TRY(computeForPolyData(outside, &outer, error));
    auto *gridIds = vtkDoubleArray::SafeDownCast(outside->GetPointData()->GetScalars());
    if (!outer.array || !gridIds)
        return TRC_OK;
    TRC_TRY(sums->start(grid, error));
    // This sums the normals back onto the grid's points. The surface repeats a structured grid's
    // edge points for each side, and curved cells may add points between the grid's.
    trc_add_to_owners(outer.rows, gridIds->GetPointer(0), outer.count, sums->rows, sums->count);
    trc_finish_normals(sums->rows, sums->count, isInsideOut(grid, outside) ? -1 : 1);
    return TRC_OK;
}
} // namespace

trc_status Normals::find(vtkPointSet *surface, vtkSmartPointer<vtkDataArray> *normals,
                         trc_error *error)
{
    *normals = findNormals(surface);
    if (*normals)
        return TRC_OK;
    vtkSmartPointer<vtkDataArray> &cached = this->computed.entryFor(surface);
    if (!cached) {
        NormalSums sums;
        auto *polygons = vtkPolyData::SafeDownCast(surface);
        TRC_TRY(polygons ? computeForPolyData(polygons, &sums, error)
                         : computeForGrid(surface, &sums, error));
        cached = sums.array;
    }
    *normals = cached;
    return TRC_OK;
}
} // namespace trocar
