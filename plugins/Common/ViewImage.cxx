#include "Common/ViewImage.h"

#include "base/parallel.h"

#if __has_include(<vtk_glad.h>)
#include <vtk_glad.h>
#else
#include <vtk_glew.h>
#endif

#include <vtkCamera.h>
#include <vtkMatrix4x4.h>
#include <vtkOpenGLRenderWindow.h>
#include <vtkOpenGLShaderCache.h>
#include <vtkOpenGLState.h>
#include <vtkRenderer.h>
#include <vtkShaderProgram.h>

#include <string_view>

namespace trocar
{
namespace
{
const char *const fragmentShader = R"(//VTK::System::Dec
in vec2 texCoord;
uniform sampler2D picture;
//VTK::Output::Dec
void main()
{
    gl_FragData[0] = texture(picture, texCoord);
}
)";

vtkOpenGLRenderWindow *windowOf(vtkRenderer *renderer)
{
    return vtkOpenGLRenderWindow::SafeDownCast(renderer->GetRenderWindow());
}

bool isOpenGLOnTheCpu()
{
    const auto *name = reinterpret_cast<const char *>(glGetString(GL_RENDERER));
    return name && std::string_view(name).find("llvmpipe") != std::string_view::npos;
}
} // namespace

trc_matrix toMatrix(vtkMatrix4x4 *matrix)
{
    trc_matrix result;
    vtkMatrix4x4::DeepCopy(&result.m[0][0], matrix);
    return result;
}

trc_matrix worldToClip(vtkRenderer *renderer)
{
    return toMatrix(renderer->GetActiveCamera()->GetCompositeProjectionTransformMatrix(
        renderer->GetTiledAspectRatio(), -1, 1));
}

bool isInteracting(vtkRenderer *renderer)
{
    // ParaView asks for 5 frames a second then, and otherwise for 0.002.
    return renderer->GetRenderWindow()->GetDesiredUpdateRate() >= 1;
}

ViewImage::~ViewImage()
{
    trc_buffer_free(&this->pixelBuffer);
    trc_buffer_free(&this->depthBuffer);
}

trc_status ViewImage::begin(vtkRenderer *renderer, trc_error *error)
{
    // Render passes and IceT choose their own viewport and framebuffer, so ask OpenGL.
    GLint viewport[4] = {}, framebuffer = 0;
    glGetIntegerv(GL_VIEWPORT, viewport);
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &framebuffer);
    int width = viewport[2], height = viewport[3];
    TRC_TRY(trc_image_check_size(width, height, error));
    size_t count = static_cast<size_t>(width) * height;
    TRC_TRY(trc_buffer_reserve(&this->pixelBuffer, count, 4, "the picture", error));
    TRC_TRY(trc_buffer_reserve(&this->depthBuffer, count, sizeof(float), "the picture", error));
    this->picture = {static_cast<uint8_t *>(this->pixelBuffer.data), width, height, false};

    vtkOpenGLState *state = windowOf(renderer)->GetState();
    state->PushReadFramebufferBinding();
    state->vtkglBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glReadPixels(viewport[0], viewport[1], width, height, GL_DEPTH_COMPONENT, GL_FLOAT,
                 this->depthBuffer.data);
    state->PopReadFramebufferBinding();
    return TRC_OK;
}

void ViewImage::draw(vtkRenderer *renderer)
{
    if (isOpenGLOnTheCpu())
        trc_release_threads();
    vtkOpenGLRenderWindow *window = windowOf(renderer);
    this->texture->SetContext(window);
    this->texture->Create2DFromRaw(this->picture.width, this->picture.height, 4, VTK_UNSIGNED_CHAR,
                                   this->picture.rgba);
    if (this->quad)
        window->GetShaderCache()->ReadyShaderProgram(this->quad->Program);
    else
        this->quad =
            std::make_unique<vtkOpenGLQuadHelper>(window, nullptr, fragmentShader, nullptr);
    if (!this->quad->Program)
        return; // VTK has reported why

    vtkOpenGLState *state = window->GetState();
    vtkOpenGLState::ScopedglEnableDisable depthTest(state, GL_DEPTH_TEST), blend(state, GL_BLEND);
    vtkOpenGLState::ScopedglBlendFuncSeparate blendFunction(state);
    state->vtkglDisable(GL_DEPTH_TEST);
    state->vtkglEnable(GL_BLEND);
    state->vtkglBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    this->texture->Activate();
    this->quad->Program->SetUniformi("picture", this->texture->GetTextureUnit());
    this->quad->Render();
    this->texture->Deactivate();
}

void ViewImage::releaseGraphicsResources(vtkWindow *window)
{
    this->texture->ReleaseGraphicsResources(window);
    this->quad.reset();
}
} // namespace trocar
