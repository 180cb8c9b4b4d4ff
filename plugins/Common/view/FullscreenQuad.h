// Blends premultiplied colours from textures over the whole of a viewport.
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

    // `shader` has to last, and `textures` are its samplers, by name.
    void draw(vtkOpenGLRenderWindow *window, const char *shader, Depth depth,
              const Textures &textures);

    void releaseGraphicsResources() { this->helper.reset(); }

private:
    std::unique_ptr<vtkOpenGLQuadHelper> helper;
    const char *source = nullptr;
};

// The size of the viewport that is being drawn, and where it starts. Render passes and IceT choose
// their own, so this asks OpenGL.
struct Viewport {
    int left, bottom, width, height;
};
Viewport currentViewport();
} // namespace trocar
#endif
