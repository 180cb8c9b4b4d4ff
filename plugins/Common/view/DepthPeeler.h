// Depth peeling: renders a view's translucent surfaces one layer at a time, from front to back.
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
// Returns the visible props that have translucent geometry.
std::vector<vtkProp *> translucentProps(vtkRenderer *renderer);

class DepthPeeler
{
public:
    // Renders a layer off screen: the nearest one if `nearest`, or else the one behind the last.
    // Reads its pixels back into `depths` and `rgba`, either of which may be null.
    void capture(vtkRenderer *renderer, const int size[2], bool nearest, float *depths,
                 uint8_t *rgba);

    // The textures of the last layer. Its colours are not premultiplied.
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
