#include "Normals.h"

#include <vtkDataSetSurfaceFilter.h>
#include <vtkIdTypeArray.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>
#include <vtkPolyDataNormals.h>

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
    filter->Update();
    return filter->GetOutput()->GetPointData()->GetNormals();
}

// Those of the outside; zero within.
vtkSmartPointer<vtkDataArray> ofGrid(vtkPointSet *grid)
{
    auto bare = vtk::TakeSmartPointer(grid->NewInstance());
    bare->CopyStructure(grid);
    vtkNew<vtkDataSetSurfaceFilter> outside;
    outside->SetInputData(bare);
    outside->PassThroughPointIdsOn();
    outside->Update();
    vtkSmartPointer<vtkDataArray> outer = ofFaces(outside->GetOutput());
    if (!outer)
        return nullptr;
    auto *numbers = vtkIdTypeArray::SafeDownCast(
        outside->GetOutput()->GetPointData()->GetArray(outside->GetOriginalPointIdsName()));
    auto all = vtk::TakeSmartPointer(outer->NewInstance());
    all->SetName("Normals");
    all->SetNumberOfComponents(3);
    all->SetNumberOfTuples(grid->GetNumberOfPoints());
    all->Fill(0);
    // A structured grid's edges come once for each side.
    for (vtkIdType i = 0; i < numbers->GetNumberOfValues(); i++)
        for (int axis = 0; numbers->GetValue(i) >= 0 && axis < 3; axis++)
            all->SetComponent(numbers->GetValue(i), axis,
                              all->GetComponent(numbers->GetValue(i), axis) +
                                  outer->GetComponent(i, axis));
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
