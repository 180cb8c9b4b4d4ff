#include "Tools/mouse/RubberBand.h"

#include <vtkPVRenderView.h>
#include <vtkPolyDataMapper2D.h>
#include <vtkProperty2D.h>
#include <vtkRenderer.h>

namespace trocar
{
RubberBand::RubberBand(vtkSMViewProxy *view, double red, double green, double blue)
    : view(view), overlay(vtkPVRenderView::SafeDownCast(view->GetClientSideObject())
                              ->GetRenderer(vtkPVRenderView::NON_COMPOSITED_RENDERER))
{
    vtkNew<vtkPolyDataMapper2D> mapper;
    mapper->SetInputData(this->line);
    this->actor->SetMapper(mapper);
    this->actor->GetProperty()->SetColor(red, green, blue);
    this->actor->GetProperty()->SetLineWidth(3);
    this->overlay->AddViewProp(this->actor);
}

RubberBand::~RubberBand()
{
    this->overlay->RemoveViewProp(this->actor);
}

void RubberBand::draw(const std::vector<QPointF> &pixels)
{
    vtkNew<vtkPoints> points;
    vtkNew<vtkCellArray> cells;
    cells->InsertNextCell(static_cast<int>(pixels.size()));
    for (QPointF pixel : pixels)
        cells->InsertCellPoint(points->InsertNextPoint(pixel.x(), pixel.y(), 0));
    this->line->SetPoints(points);
    this->line->SetLines(cells);
    this->view->InteractiveRender();
}
} // namespace trocar
