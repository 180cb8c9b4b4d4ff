#include "vtkTracedPicture.h"

#include "Common/lights/Lights.h"
#include "Common/view/ViewImage.h"
#include "raytrace/region.h"

#include <vtkCamera.h>
#include <vtkObjectFactory.h>
#include <vtkOpenGLRenderWindow.h>
#include <vtkRenderer.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

namespace
{
#define TROCAR_SHADER(body)                                                                        \
    "//VTK::System::Dec\n"                                                                         \
    "in vec2 texCoord;\n"                                                                          \
    "uniform sampler2D colors, depths, layer, layerDepths;\n"                                      \
    "//VTK::Output::Dec\n"                                                                         \
    "void main()\n"                                                                                \
    "{\n"                                                                                          \
    "    vec4 color = texture(colors, texCoord);\n"                                                \
    "    float depth = texture(depths, texCoord).r;\n" body "\n"                                   \
    "    gl_FragData[0] = color;\n"                                                                \
    "    gl_FragDepth = depth;\n"                                                                  \
    "}\n"

// When the view has other props, the picture is drawn in two passes. Its opaque pixels go in with
// the opaque geometry. Its partly covered pixels, on silhouette edges, are blended in at the end.
const char *const wholeShader = TROCAR_SHADER("");
const char *const opaqueShader = TROCAR_SHADER("if (color.a < 0.99) discard;");
const char *const edgeShader = TROCAR_SHADER("if (color.a >= 0.99) discard;");
// This variant of the edge shader keeps a nearer translucent layer, which the view has already
// drawn, in front of the edge.
const char *const layeredShader =
    TROCAR_SHADER("if (color.a >= 0.99) discard;\n"
                  "vec4 glass = texture(layer, texCoord);\n"
                  "if (texture(layerDepths, texCoord).r < depth)\n"
                  "    color.rgb += glass.a * (color.a * glass.rgb - color.rgb);");

// The time to aim at for tracing one frame during interaction.
constexpr double interactiveSeconds = 0.04;
} // namespace

vtkStandardNewMacro(vtkTracedPicture);

vtkTracedPicture::vtkTracedPicture()
    : Frame(this, [this](vtkRenderer *renderer, trc_ranks *ranks, trc_error *error) {
          return this->Prepare(renderer, ranks, error);
      })
{
    this->Pickable = false;
    this->Colors->SetWrapS(vtkTextureObject::ClampToEdge);
    this->Colors->SetWrapT(vtkTextureObject::ClampToEdge);
}

vtkTracedPicture::~vtkTracedPicture()
{
    trc_buffer_free(&this->Pixels);
}

vtkTracedPicture *vtkTracedPicture::Find(vtkRenderer *renderer)
{
    vtkCollectionSimpleIterator position = nullptr;
    renderer->GetViewProps()->InitTraversal(position);
    while (vtkProp *prop = renderer->GetViewProps()->GetNextProp(position))
        if (auto *picture = vtkTracedPicture::SafeDownCast(prop))
            return picture;
    return nullptr;
}

void vtkTracedPicture::AddActor(vtkRenderer *renderer, vtkTracedActor *actor)
{
    if (!Find(renderer)) {
        renderer->AddViewProp(vtkNew<vtkTracedPicture>());
        Find(renderer)->Frame.attach(renderer);
    }
    Find(renderer)->Actors.push_back(actor);
}

void vtkTracedPicture::RemoveActor(vtkRenderer *renderer, vtkTracedActor *actor)
{
    vtkTracedPicture *picture = Find(renderer);
    if (!picture)
        return;
    auto &actors = picture->Actors;
    actors.erase(std::remove(actors.begin(), actors.end(), actor), actors.end());
    if (actors.empty())
        renderer->RemoveViewProp(picture);
}

// The renderer calls this in every frame, so it is also the place to free a world that is hidden.
vtkTypeBool vtkTracedPicture::GetVisibility()
{
    bool visible = std::any_of(this->Actors.begin(), this->Actors.end(),
                               [](vtkTracedActor *actor) { return actor->GetVisibility(); });
    if (!visible)
        this->Tracer = {};
    return visible;
}

bool vtkTracedPicture::IsAlone(vtkRenderer *renderer)
{
    return !trocar::showsAny(renderer, [this](vtkProp *prop) {
        return prop != this && !vtkTracedActor::SafeDownCast(prop);
    });
}

// All actors share one world, which gets the highest setting that any of them asks for.
trc_status vtkTracedPicture::Prepare(vtkRenderer *renderer, trc_ranks *ranks, trc_error *error)
{
    trc_raytrace_view &view = this->View = trc_raytrace_view_default();
    std::vector<trocar::Surface> surfaces;
    view.max_depth = 1;
    view.shadows = false;
    this->Backend = trocar::Backend::Auto;
    for (vtkTracedActor *actor : this->Actors) {
        if (!actor->GetVisibility())
            continue;
        actor->AddSurfaces(&this->Tracer, !trocar::viewLights(renderer).empty(), &surfaces);
        view.max_depth = std::max(view.max_depth, actor->MaxDepth);
        view.shadows |= actor->Shadows;
        view.lamp_angle = std::max(view.lamp_angle, actor->LampAngle);
        view.ambient_occlusion = std::max(view.ambient_occlusion, actor->AmbientOcclusion);
        view.occlusion_distance = std::max(view.occlusion_distance, actor->OcclusionDistance);
        view.fresnel |= actor->Fresnel;
        this->Backend = std::max(this->Backend, actor->Backend);
        this->Region = actor->Region;
    }
    this->Alone = !trc_ranks_any(ranks, !this->IsAlone(renderer));
    this->SeparateTranslucency = trc_ranks_any(ranks, std::any_of(surfaces.begin(), surfaces.end(),
                                                                  trocar::mayBeTranslucent)) &&
                                 !this->Alone;
    // With no other props in the view, the ranks trace interleaved rows. Otherwise each pixel has
    // to come from the rank in whose region its surface lies, so that IceT composites it in order.
    if (ranks && this->Alone)
        view.turn = ranks->rank, view.turns = ranks->count;
    // Linear filtering would let the background show where the pixels of two ranks meet.
    this->Colors->SetMagnificationFilter(ranks ? vtkTextureObject::Nearest
                                               : vtkTextureObject::Linear);
    vtkCamera *camera = renderer->GetActiveCamera();
    const double *range = camera->GetClippingRange();
    double halfSide = 20 * (std::abs(range[0]) + std::abs(range[1]) + camera->GetParallelScale());
    for (int i = 0; i < 6; i++)
        this->Bounds[i] = camera->GetPosition()[i / 2] + (i % 2 ? halfSide : -halfSide);
    TRC_TRY(trc_ranks_reduce(ranks, TRC_GREATEST, &this->SecondsPerPixel, 1, error));
    return this->Tracer.update(surfaces, ranks, error);
}

trc_status vtkTracedPicture::TraceSurfaces(trc_raytrace_view view, trc_error *error)
{
    trc_ray_counts counts;
    TRC_TRY(this->Tracer.trace(view, this->Image, this->Backend, &counts, error));
    if (this->Frame.isDistributed() && !this->Alone)
        trc_keep_region(&view, &this->Image, &this->Region);
    return TRC_OK;
}

trc_status vtkTracedPicture::DrawTranslucent(vtkRenderer *renderer, trc_error *error)
{
    auto paint = [&](const float *depths, trc_image *picture) {
        trc_raytrace_view view = this->View;
        view.surfaces = TRC_SURFACES_TRANSLUCENT;
        view.region = this->Frame.isDistributed() ? &this->Region : nullptr;
        view.depth_limits = depths;
        view.depth_limit_size[0] = picture->width;
        view.depth_limit_size[1] = picture->height;
        TRC_TRY(this->TraceSurfaces(view, error));
        trc_image_stretch(&this->Image, picture);
        return TRC_OK;
    };
    return this->TranslucentImage.draw(renderer, paint, error);
}

trc_status vtkTracedPicture::Trace(vtkRenderer *renderer, trc_error *error)
{
    trc_raytrace_view &view = this->View;
    this->Lights = trocar::viewLights(renderer);
    view.lights = this->Lights.data();
    view.light_count = static_cast<int>(this->Lights.size());
    view.surfaces = this->SeparateTranslucency ? TRC_SURFACES_OPAQUE : TRC_SURFACES_ALL;
    view.world_to_clip = trocar::worldToClip(renderer);
    renderer->GetBackground(view.background);
    // For a transparent screenshot, ParaView renders on black and on white, and makes the pixels
    // that differ transparent. Reflections of the background must therefore be the same in both.
    for (double plain : {0, 1})
        if (std::count(view.background, view.background + 3, plain) == 3)
            std::fill_n(view.background, 3, 0.3);

    trocar::Viewport viewport = trocar::currentViewport();
    TRC_TRY(trc_image_check_size(viewport.width, viewport.height, error));
    bool moving = trocar::isInteracting(renderer);
    double seconds = this->SecondsPerPixel * viewport.width * viewport.height;
    double downsampling =
        moving ? std::clamp(std::ceil(std::sqrt(seconds / interactiveSeconds)), 2., 6.) : 1;
    view.sampling = moving ? TRC_SAMPLE_CENTER : TRC_SAMPLE_ADAPTIVE;
    trc_image &image =
        this->Image = {nullptr, static_cast<int>(std::ceil(viewport.width / downsampling)),
                       static_cast<int>(std::ceil(viewport.height / downsampling)), false};
    size_t count = size_t{1} * image.width * image.height;
    TRC_TRY(trc_buffer_reserve(&this->Pixels, count, 2 * sizeof(float), "the picture", error));
    image.rgba = static_cast<uint8_t *>(this->Pixels.data);
    view.depths = static_cast<float *>(this->Pixels.data) + count;

    auto start = std::chrono::steady_clock::now();
    TRC_TRY(this->TraceSurfaces(view, error));
    if (moving)
        this->SecondsPerPixel =
            std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() /
            count * (this->SeparateTranslucency ? 2 : 1);
    this->Colors->Create2DFromRaw(image.width, image.height, 4, VTK_UNSIGNED_CHAR, image.rgba);
    this->Depths->Create2DFromRaw(image.width, image.height, 1, VTK_FLOAT, view.depths);
    return TRC_OK;
}

int vtkTracedPicture::RenderOpaqueGeometry(vtkViewport *viewport)
{
    auto *renderer = vtkRenderer::SafeDownCast(viewport);
    auto *window = vtkOpenGLRenderWindow::SafeDownCast(renderer->GetRenderWindow());
    this->EdgesPending = false;
    if (renderer->GetSelector())
        return 0;
    this->Colors->SetContext(window);
    this->Depths->SetContext(window);
    if (!this->Frame.draw(renderer, [&](trc_error *error) { return this->Trace(renderer, error); }))
        return 0;
    this->EdgesPending = !this->Alone;
    // FXAA would only blur the picture. The view turns it on again for each frame.
    if (!this->EdgesPending)
        renderer->UseFXAAOff();
    this->OpaqueQuad.draw(window, this->EdgesPending ? opaqueShader : wholeShader,
                          trocar::FullscreenQuad::Depth::Written,
                          {{"colors", this->Colors}, {"depths", this->Depths}});
    return 1;
}

int vtkTracedPicture::RenderOverlay(vtkViewport *viewport)
{
    if (!std::exchange(this->EdgesPending, false))
        return 0;
    auto *renderer = vtkRenderer::SafeDownCast(viewport);
    trocar::FullscreenQuad::Textures textures = {{"colors", this->Colors},
                                                 {"depths", this->Depths}};
    bool layered = !trocar::translucentProps(renderer).empty();
    if (layered) {
        trocar::Viewport area = trocar::currentViewport();
        this->Peeler.capture(renderer, std::array{area.width, area.height}.data(), true, nullptr,
                             nullptr);
        textures.insert(textures.end(),
                        {{"layer", this->Peeler.colors()}, {"layerDepths", this->Peeler.depths()}});
    }
    this->EdgeQuad.draw(vtkOpenGLRenderWindow::SafeDownCast(renderer->GetRenderWindow()),
                        layered ? layeredShader : edgeShader, trocar::FullscreenQuad::Depth::Tested,
                        textures);
    if (this->SeparateTranslucency)
        this->Frame.drawMore(
            [&](trc_error *error) { return this->DrawTranslucent(renderer, error); });
    return 1;
}

void vtkTracedPicture::ReleaseGraphicsResources(vtkWindow *window)
{
    this->Colors->ReleaseGraphicsResources(window);
    this->Depths->ReleaseGraphicsResources(window);
    this->OpaqueQuad.releaseGraphicsResources();
    this->EdgeQuad.releaseGraphicsResources();
    this->Peeler.releaseGraphicsResources(window);
    this->TranslucentImage.releaseGraphicsResources(window);
}
