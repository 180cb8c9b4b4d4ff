// A line that is drawn over a view to follow a drag. It disappears when it is destroyed.
#ifndef TROCAR_TOOLS_MOUSE_RUBBER_BAND_H
#define TROCAR_TOOLS_MOUSE_RUBBER_BAND_H

#include <QPointF>
#include <vtkActor2D.h>
#include <vtkNew.h>
#include <vtkPolyData.h>
#include <vtkSMViewProxy.h>
#include <vtkSmartPointer.h>

#include <vector>

class vtkRenderer;

namespace trocar
{
class RubberBand
{
public:
    RubberBand(vtkSMViewProxy *view, double red, double green, double blue);
    RubberBand(const RubberBand &) = delete;
    RubberBand &operator=(const RubberBand &) = delete;
    ~RubberBand();

    // Replaces the line with one through `pixels`, and renders the view.
    void draw(const std::vector<QPointF> &pixels);

private:
    vtkSmartPointer<vtkSMViewProxy> view;
    vtkRenderer *overlay;
    vtkNew<vtkPolyData> line;
    vtkNew<vtkActor2D> actor;
};
} // namespace trocar
#endif
