#include "Common/ViewImage.h"

#include "Common/OpenGL.h"

#include <vtkCamera.h>
#include <vtkMath.h>
#include <vtkMatrix4x4.h>
#include <vtkOpenGLRenderWindow.h>
#include <vtkOpenGLState.h>
#include <vtkRenderer.h>
#include <vtkVolume.h>

#include <algorithm>

namespace trocar
{
namespace
{
const char *const plainShader = R"(//VTK::System::Dec
in vec2 texCoord;
uniform sampler2D whole;
//VTK::Output::Dec
void main()
{
    gl_FragData[0] = texture(whole, texCoord);
}
)";

// The view already holds the translucent layer, and blending dims it by the whole picture. So dim
// the part of the picture behind the layer, and give back what that part takes from the layer.
const char *const translucentShader = R"(//VTK::System::Dec
in vec2 texCoord;
uniform sampler2D whole, front, layer;
//VTK::Output::Dec
void main()
{
    vec4 picture = texture(whole, texCoord), glass = texture(layer, texCoord);
    vec4 behind = picture - texture(front, texCoord);
    gl_FragData[0] = vec4(picture.rgb + glass.a * (behind.a * glass.rgb - behind.rgb), picture.a);
}
)";

void readDepths(vtkOpenGLState *state, Viewport viewport, void *depths)
{
    GLint framebuffer = 0;
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &framebuffer);
    state->PushReadFramebufferBinding();
    state->vtkglBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glReadPixels(viewport.left, viewport.bottom, viewport.width, viewport.height,
                 GL_DEPTH_COMPONENT, GL_FLOAT, depths);
    state->PopReadFramebufferBinding();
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

bool showsAny(vtkRenderer *renderer, const std::function<bool(vtkProp *)> &counts)
{
    vtkCollectionSimpleIterator position = nullptr;
    renderer->GetViewProps()->InitTraversal(position);
    while (vtkProp *prop = renderer->GetViewProps()->GetNextProp(position)) {
        if (!prop->GetVisibility() || !counts(prop))
            continue;
        const double *bounds = prop->GetBounds();
        if (!prop->IsA("vtkActor") || (bounds && vtkMath::AreBoundsInitialized(bounds)))
            return true;
    }
    return false;
}

bool hasGeometry(vtkRenderer *renderer)
{
    return showsAny(renderer, [](vtkProp *prop) { return !vtkVolume::SafeDownCast(prop); });
}

ViewImage::~ViewImage()
{
    trc_buffer_free(&this->pixels);
    trc_buffer_free(&this->depths);
}

trc_status ViewImage::paintTexture(const Painter &paint, const float *depths,
                                   vtkTextureObject *texture, trc_error *error)
{
    TRC_TRY(trc_buffer_reserve(&this->pixels, size_t{4} * this->size[0], this->size[1],
                               "the picture", error));
    trc_image image = {static_cast<uint8_t *>(this->pixels.data), this->size[0], this->size[1],
                       false};
    TRC_TRY(paint(depths, &image));
    texture->Create2DFromRaw(image.width, image.height, 4, VTK_UNSIGNED_CHAR, image.rgba);
    return TRC_OK;
}

// The second half of `depths` is for the translucent layer.
trc_status ViewImage::paintBeforeTranslucent(vtkRenderer *renderer, const Painter &paint,
                                             trc_error *error)
{
    auto *opaque = static_cast<float *>(this->depths.data);
    float *nearest = opaque + ptrdiff_t{this->size[0]} * this->size[1];
    this->layer.capture(renderer, this->size, nearest);
    std::transform(opaque, nearest, nearest, nearest,
                   [](float a, float b) { return std::min(a, b); });
    return this->paintTexture(paint, nearest, this->front, error);
}

trc_status ViewImage::draw(vtkRenderer *renderer, const Painter &paint, trc_error *error)
{
    auto *window = vtkOpenGLRenderWindow::SafeDownCast(renderer->GetRenderWindow());
    this->whole->SetContext(window);
    this->front->SetContext(window);
    Viewport viewport = currentViewport();
    this->size[0] = viewport.width;
    this->size[1] = viewport.height;
    TRC_TRY(trc_image_check_size(this->size[0], this->size[1], error));

    bool geometry = hasGeometry(renderer),
         translucent = geometry && !translucentProps(renderer).empty();
    if (geometry) {
        TRC_TRY(trc_buffer_reserve(&this->depths, 2 * sizeof(float) * this->size[0], this->size[1],
                                   "the picture", error));
        readDepths(window->GetState(), viewport, this->depths.data);
    }
    if (translucent)
        TRC_TRY(this->paintBeforeTranslucent(renderer, paint, error));
    TRC_TRY(this->paintTexture(paint, geometry ? static_cast<float *>(this->depths.data) : nullptr,
                               this->whole, error));
    if (translucent)
        this->quad.draw(
            window, translucentShader, Quad::Depth::Ignored,
            {{"whole", this->whole}, {"front", this->front}, {"layer", this->layer.colors()}});
    else
        this->quad.draw(window, plainShader, Quad::Depth::Ignored, {{"whole", this->whole}});
    return TRC_OK;
}

void ViewImage::releaseGraphicsResources(vtkWindow *window)
{
    this->whole->ReleaseGraphicsResources(window);
    this->front->ReleaseGraphicsResources(window);
    this->layer.releaseGraphicsResources(window);
    this->quad.releaseGraphicsResources();
}
} // namespace trocar
