// The translucent surfaces at each pixel of a view, one after another from the front.
#ifndef TROCAR_COMMON_VIEW_DEPTH_PEELER_H
#define TROCAR_COMMON_VIEW_DEPTH_PEELER_H

#include <vtkNew.h>
#include <vtkOpenGLFramebufferObject.h>
#include <vtkOpenGLRenderPass.h>
#include <vtkSmartPointer.h>
#include <vtkTextureObject.h>

#include <cstdint>
#include <vector>

class vtkProp;
class vtkRenderer;

namespace trocar
{
std::vector<vtkProp *> translucentProps(vtkRenderer *renderer);

class DepthPeeler
{
public:
    // Draws the nearest layer aside from the view, or else the one behind the last that was drawn.
    // Fills any `depths` and `rgba` with those of each pixel.
    void capture(vtkRenderer *renderer, const int size[2], bool nearest, float *depths,
                 uint8_t *rgba);

    // Not premultiplied.
    vtkTextureObject *colors() { return this->color; }
    vtkTextureObject *depths() { return this->depth[this->current]; }

    void releaseGraphicsResources(vtkWindow *window);

private:
    vtkNew<vtkOpenGLFramebufferObject> framebuffer;
    vtkNew<vtkTextureObject> color, depth[2];
    int current = 0;
    vtkSmartPointer<vtkOpenGLRenderPass> peel;
};
} // namespace trocar
#endif
