#include "Normals.h"

#include <vtkCellTypes.h>
#include <vtkDataSetSurfaceFilter.h>
#include <vtkDoubleArray.h>
#include <vtkIdList.h>
#include <vtkMath.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkPolyDataNormals.h>

#include <cmath>
#include <numeric>

namespace trocar
{
namespace
{
vtkSmartPointer<vtkDataArray> ofFaces(vtkPolyData *surface)
{
    if (surface->GetNumberOfPolys() + surface->GetNumberOfStrips() == 0)
        return nullptr;
    vtkNew<vtkPolyData> faces;
    faces->SetPoints(surface->GetPoints());
    faces->SetPolys(surface->GetPolys());
    faces->SetStrips(surface->GetStrips());
    vtkNew<vtkPolyDataNormals> filter;
    filter->SetInputData(faces);
    filter->SplittingOff();
    filter->ConsistencyOff(); // or one face would decide for all
    filter->Update();
    return filter->GetOutput()->GetPointData()->GetNormals();
}

// A solid on a left-handed grid has its faces wound inwards.
bool isInsideOut(vtkPointSet *grid, vtkPolyData *outside)
{
    for (vtkIdType cell = 0; cell < grid->GetNumberOfCells(); cell++)
        if (int type = grid->GetCellType(cell);
            type != VTK_EMPTY_CELL && vtkCellTypes::GetDimension(type) < 3)
            return false;
    double centre[3], corners[3][3], volume = 0;
    outside->GetCenter(centre);
    vtkNew<vtkIdList> face;
    for (outside->GetPolys()->InitTraversal(); outside->GetPolys()->GetNextCell(face);)
        for (vtkIdType last = 2; last < face->GetNumberOfIds(); last++) {
            for (int i = 0; i < 3; i++)
                vtkMath::Subtract(outside->GetPoint(face->GetId(i ? last + i - 2 : 0)), centre,
                                  corners[i]);
            volume += vtkMath::Determinant3x3(corners);
        }
    return volume < 0;
}

// Those of the outside; zero within.
vtkSmartPointer<vtkDataArray> ofGrid(vtkPointSet *grid)
{
    // The filter's own numbers are not the grid's if its cells are curved.
    vtkNew<vtkDoubleArray> numbers;
    numbers->SetNumberOfValues(grid->GetNumberOfPoints());
    std::iota(numbers->Begin(), numbers->End(), 0.0);
    auto bare = vtk::TakeSmartPointer(grid->NewInstance());
    bare->CopyStructure(grid);
    bare->GetPointData()->SetScalars(numbers);
    vtkNew<vtkDataSetSurfaceFilter> filter;
    filter->SetInputData(bare);
    filter->Update();
    vtkPolyData *outside = filter->GetOutput();
    vtkSmartPointer<vtkDataArray> outer = ofFaces(outside);
    if (!outer)
        return nullptr;
    auto all = vtk::TakeSmartPointer(outer->NewInstance());
    all->SetName("Normals");
    all->SetNumberOfComponents(3);
    all->SetNumberOfTuples(grid->GetNumberOfPoints());
    all->Fill(0);
    double sign = isInsideOut(grid, outside) ? -1 : 1;
    // A structured grid's edges come once for each side, and curved cells may add points between.
    for (vtkIdType i = 0; i < outside->GetNumberOfPoints(); i++) {
        double number = outside->GetPointData()->GetScalars()->GetTuple1(i);
        vtkIdType point = std::llround(number);
        bool original =
            std::abs(number - point) < 1e-4 && point >= 0 && point < all->GetNumberOfTuples();
        for (int axis = 0; original && axis < 3; axis++)
            all->SetComponent(point, axis,
                              all->GetComponent(point, axis) + sign * outer->GetComponent(i, axis));
    }
    return all;
}
} // namespace

vtkSmartPointer<vtkDataArray> Normals::of(vtkPointSet *surface)
{
    vtkPointData *arrays = surface->GetPointData();
    if (vtkDataArray *own =
            arrays->GetNormals() ? arrays->GetNormals() : arrays->GetArray("Normals"))
        return own;
    auto *polygons = vtkPolyData::SafeDownCast(surface);
    vtkMTimeType time = surface->GetMTime();
    auto known = this->older.find(time);
    return this->newer[time] = known != this->older.end() ? known->second
                               : polygons                 ? ofFaces(polygons)
                                                          : ofGrid(surface);
}
} // namespace trocar
