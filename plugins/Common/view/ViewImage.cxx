#include "Common/view/ViewImage.h"

#include "Common/view/OpenGL.h"
#include "base/depth_peeling.h"

#include <vtkCamera.h>
#include <vtkMath.h>
#include <vtkMatrix4x4.h>
#include <vtkOpenGLRenderWindow.h>
#include <vtkOpenGLState.h>
#include <vtkRenderer.h>
#include <vtkVolume.h>

#include <cstring>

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

// Translucent surfaces beyond this many layers are drawn behind the picture.
constexpr int maxLayers = 16;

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
    // ParaView asks for 5 frames a second during interaction, and for 0.002 otherwise.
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
    trc_buffer_free(&this->layers);
}

// Paints `picture` up to each translucent layer in turn, and accumulates the results. The buffer
// `layers` holds three images: the sums, then the current layer's depths, then its colours.
trc_status ViewImage::sumLayers(vtkRenderer *renderer, const Painter &paint,
                                const trc_image &picture, trc_error *error)
{
    const int size[2] = {picture.width, picture.height};
    size_t count = size_t{1} * size[0] * size[1];
    TRC_TRY(trc_buffer_reserve(&this->layers, count, sizeof(trc_layer_sum) + sizeof(float) + 4,
                               "the picture", error));
    auto *sums = static_cast<trc_layer_sum *>(
        std::memset(this->layers.data, 0, count * sizeof(trc_layer_sum)));
    auto *limits = reinterpret_cast<float *>(sums + count);
    trc_image surfaces = {reinterpret_cast<uint8_t *>(limits + count), size[0], size[1], true};
    trc_image front = picture;
    for (int number = 0; number < maxLayers; number++) {
        this->peeler.capture(renderer, size, number == 0, limits, surfaces.rgba);
        if (!trc_limit_layer(&surfaces, static_cast<float *>(this->depths.data), limits))
            break;
        TRC_TRY(paint(limits, &front));
        trc_add_layer(&surfaces, &front, sums);
    }
    return TRC_OK;
}

trc_status ViewImage::draw(vtkRenderer *renderer, const Painter &paint, trc_error *error)
{
    auto *window = vtkOpenGLRenderWindow::SafeDownCast(renderer->GetRenderWindow());
    Viewport viewport = currentViewport();
    TRC_TRY(trc_image_check_size(viewport.width, viewport.height, error));
    size_t count = size_t{1} * viewport.width * viewport.height;
    TRC_TRY(trc_buffer_reserve(&this->pixels, count, 4, "the picture", error));
    trc_image picture = {static_cast<uint8_t *>(this->pixels.data), viewport.width, viewport.height,
                         false};
    bool geometry = hasGeometry(renderer);
    bool translucent = geometry && !translucentProps(renderer).empty();
    if (geometry) {
        TRC_TRY(trc_buffer_reserve(&this->depths, count, sizeof(float), "the picture", error));
        readDepths(window->GetState(), viewport, this->depths.data);
    }
    if (translucent)
        TRC_TRY(this->sumLayers(renderer, paint, picture, error));
    TRC_TRY(paint(geometry ? static_cast<float *>(this->depths.data) : nullptr, &picture));
    if (translucent)
        trc_interleave_layers(static_cast<trc_layer_sum *>(this->layers.data), &picture);
    this->texture->SetContext(window);
    this->texture->Create2DFromRaw(picture.width, picture.height, 4, VTK_UNSIGNED_CHAR,
                                   picture.rgba);
    this->quad.draw(window, plainShader, FullscreenQuad::Depth::Ignored,
                    {{"whole", this->texture}});
    return TRC_OK;
}

void ViewImage::releaseGraphicsResources(vtkWindow *window)
{
    this->texture->ReleaseGraphicsResources(window);
    this->peeler.releaseGraphicsResources(window);
    this->quad.releaseGraphicsResources();
}
} // namespace trocar
