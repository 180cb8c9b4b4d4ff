// Runs a fragment shader over the whole viewport, and blends its premultiplied colours into the
// view.
#ifndef TROCAR_COMMON_VIEW_FULLSCREEN_QUAD_H
#define TROCAR_COMMON_VIEW_FULLSCREEN_QUAD_H

#include <vtkOpenGLQuadHelper.h>

#include <memory>
#include <utility>
#include <vector>

class vtkOpenGLRenderWindow;
class vtkTextureObject;

namespace trocar
{
class FullscreenQuad
{
public:
    enum class Depth { Ignored, Tested, Written };
    using Textures = std::vector<std::pair<const char *, vtkTextureObject *>>;

    // `shader` is GLSL source, which is cached by its address and so must be static. `textures` are
    // its samplers, by name.
    void draw(vtkOpenGLRenderWindow *window, const char *shader, Depth depth,
              const Textures &textures);

    void releaseGraphicsResources() { this->helper.reset(); }

private:
    std::unique_ptr<vtkOpenGLQuadHelper> helper;
    const char *source = nullptr;
};

// The viewport that is being drawn, in pixels. It is read from OpenGL, because render passes and
// IceT set their own.
struct Viewport {
    int left, bottom, width, height;
};
Viewport currentViewport();
} // namespace trocar
#endif
