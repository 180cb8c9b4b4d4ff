// The nearest translucent surface at each pixel of a view.
#ifndef TROCAR_COMMON_TRANSLUCENT_LAYER_H
#define TROCAR_COMMON_TRANSLUCENT_LAYER_H

#include <vtkNew.h>
#include <vtkOpenGLFramebufferObject.h>
#include <vtkTextureObject.h>

#include <vector>

class vtkProp;
class vtkRenderer;

namespace trocar
{
std::vector<vtkProp *> translucentProps(vtkRenderer *renderer);

class TranslucentLayer
{
public:
    // Draws the layer aside from the view, and fills any `depths` with a depth for each pixel.
    void capture(vtkRenderer *renderer, const int size[2], float *depths);

    // Not premultiplied.
    vtkTextureObject *colors() { return this->color; }
    vtkTextureObject *depths() { return this->depth; }

    void releaseGraphicsResources(vtkWindow *window);

private:
    vtkNew<vtkOpenGLFramebufferObject> framebuffer;
    vtkNew<vtkTextureObject> color, depth;
};
} // namespace trocar
#endif
