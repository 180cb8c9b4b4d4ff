#include "Common/view/FullscreenQuad.h"

#include "Common/view/OpenGL.h"
#include "base/parallel.h"

#include <vtkOpenGLRenderWindow.h>
#include <vtkOpenGLShaderCache.h>
#include <vtkOpenGLState.h>
#include <vtkShaderProgram.h>
#include <vtkTextureObject.h>

#include <string_view>

namespace trocar
{
namespace
{
bool isOpenGLOnTheCpu()
{
    const auto *name = reinterpret_cast<const char *>(glGetString(GL_RENDERER));
    return name && std::string_view(name).find("llvmpipe") != std::string_view::npos;
}
} // namespace

Viewport currentViewport()
{
    GLint viewport[4] = {};
    glGetIntegerv(GL_VIEWPORT, viewport);
    return {viewport[0], viewport[1], viewport[2], viewport[3]};
}

void FullscreenQuad::draw(vtkOpenGLRenderWindow *window, const char *shader, Depth depth,
                          const Textures &textures)
{
    // A software OpenGL needs the CPU cores on which OpenMP's idle threads would spin.
    if (isOpenGLOnTheCpu())
        trc_release_threads();
    if (this->helper && this->source == shader)
        window->GetShaderCache()->ReadyShaderProgram(this->helper->Program);
    else
        this->helper = std::make_unique<vtkOpenGLQuadHelper>(window, nullptr, shader, nullptr);
    this->source = shader;
    if (!this->helper->Program)
        // VTK has already reported the shader's error.
        return;

    vtkOpenGLState *state = window->GetState();
    vtkOpenGLState::ScopedglEnableDisable depthTest(state, GL_DEPTH_TEST), blend(state, GL_BLEND);
    vtkOpenGLState::ScopedglBlendFuncSeparate blendFunction(state);
    vtkOpenGLState::ScopedglDepthMask depthMask(state);
    state->SetEnumState(GL_DEPTH_TEST, depth != Depth::Ignored);
    state->vtkglDepthMask(depth == Depth::Written);
    state->vtkglEnable(GL_BLEND);
    state->vtkglBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    for (auto [name, texture] : textures) {
        texture->Activate();
        this->helper->Program->SetUniformi(name, texture->GetTextureUnit());
    }
    this->helper->Render();
    for (auto [name, texture] : textures)
        texture->Deactivate();
}
} // namespace trocar
