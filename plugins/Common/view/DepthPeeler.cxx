#include "Common/view/DepthPeeler.h"

#include "Common/view/OpenGL.h"

#include <vtkInformation.h>
#include <vtkInformationObjectBaseVectorKey.h>
#include <vtkObjectFactory.h>
#include <vtkOpenGLActor.h>
#include <vtkOpenGLRenderWindow.h>
#include <vtkOpenGLState.h>
#include <vtkRenderer.h>
#include <vtkShaderProgram.h>
#include <vtkSmartPointer.h>

namespace trocar
{
namespace
{
// Makes a mapper's shader discard the fragments that are not behind the previous layer.
class PeelPass : public vtkOpenGLRenderPass
{
public:
    static PeelPass *New();
    vtkTypeMacro(PeelPass, vtkOpenGLRenderPass);

    void Render(const vtkRenderState * /*state*/) override {}

    bool PostReplaceShaderValues(std::string & /*vertex*/, std::string & /*geometry*/,
                                 std::string &fragment, vtkAbstractMapper * /*mapper*/,
                                 vtkProp * /*prop*/) override
    {
        vtkShaderProgram::Substitute(fragment, "//VTK::DepthPeeling::Dec",
                                     "uniform sampler2D peeled;");
        vtkShaderProgram::Substitute(fragment, "//VTK::Depth::Impl",
                                     "gl_FragDepth = gl_FragCoord.z;");
        vtkShaderProgram::Substitute(
            fragment, "//VTK::DepthPeeling::Impl",
            "if (gl_FragDepth <= texelFetch(peeled, ivec2(gl_FragCoord.xy), 0).r + 1e-7) discard;");
        return true;
    }

    bool SetShaderParameters(vtkShaderProgram *program, vtkAbstractMapper * /*mapper*/,
                             vtkProp * /*prop*/, vtkOpenGLVertexArrayObject * /*arrays*/) override
    {
        program->SetUniformi("peeled", this->Unit);
        return true;
    }

    int Unit = 0; // the texture unit that has the previous layer's depths
};

vtkStandardNewMacro(PeelPass);

// Renders the translucent geometry of `prop` with depth writes on. `peel` may be null.
void renderWithDepths(vtkProp *prop, vtkRenderer *renderer, vtkOpenGLRenderPass *peel)
{
    vtkSmartPointer<vtkInformation> own = prop->GetPropertyKeys();
    vtkNew<vtkInformation> keys;
    keys->Set(vtkOpenGLActor::GLDepthMaskOverride(), 1);
    if (peel)
        keys->Append(vtkOpenGLRenderPass::RenderPasses(), peel);
    prop->SetPropertyKeys(keys);
    prop->RenderTranslucentPolygonalGeometry(renderer);
    prop->SetPropertyKeys(own);
}
} // namespace

std::vector<vtkProp *> translucentProps(vtkRenderer *renderer)
{
    std::vector<vtkProp *> props;
    vtkCollectionSimpleIterator position = nullptr;
    renderer->GetViewProps()->InitTraversal(position);
    while (vtkProp *prop = renderer->GetViewProps()->GetNextProp(position))
        if (prop->GetVisibility() && prop->HasTranslucentPolygonalGeometry())
            props.push_back(prop);
    return props;
}

void DepthPeeler::capture(vtkRenderer *renderer, const int size[2], bool nearest, float *depths,
                          uint8_t *rgba)
{
    auto *window = vtkOpenGLRenderWindow::SafeDownCast(renderer->GetRenderWindow());
    vtkTextureObject *before = this->depths();
    this->current ^= 1;
    vtkTextureObject *own = this->depths();
    this->color->SetContext(window);
    own->SetContext(window);
    this->framebuffer->SetContext(window);
    if (!this->color->GetHandle())
        this->color->Allocate2D(size[0], size[1], 4, VTK_UNSIGNED_CHAR);
    if (!own->GetHandle())
        own->AllocateDepth(size[0], size[1], vtkTextureObject::Float32);
    this->color->Resize(size[0], size[1]);
    own->Resize(size[0], size[1]);
    if (!this->peel)
        this->peel = vtkSmartPointer<PeelPass>::New();
    if (!nearest) {
        before->Activate();
        PeelPass::SafeDownCast(this->peel)->Unit = before->GetTextureUnit();
    }

    vtkOpenGLState *state = window->GetState();
    vtkOpenGLState::ScopedglViewport viewport(state);
    vtkOpenGLState::ScopedglClearColor clearColor(state);
    vtkOpenGLState::ScopedglDepthMask depthMask(state);
    vtkOpenGLState::ScopedglEnableDisable blend(state, GL_BLEND), scissor(state, GL_SCISSOR_TEST),
        depthTest(state, GL_DEPTH_TEST);
    state->PushFramebufferBindings();
    this->framebuffer->Bind();
    this->framebuffer->AddColorAttachment(0, this->color);
    this->framebuffer->RemoveDepthAttachment();
    this->framebuffer->AddDepthAttachment(own);
    this->framebuffer->ActivateDrawBuffers(1);
    state->vtkglViewport(0, 0, size[0], size[1]);
    state->vtkglDisable(GL_SCISSOR_TEST);
    state->vtkglDisable(GL_BLEND);
    state->vtkglEnable(GL_DEPTH_TEST);
    state->vtkglDepthMask(GL_TRUE);
    state->vtkglClearColor(0, 0, 0, 0);
    state->vtkglClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    for (vtkProp *prop : translucentProps(renderer))
        renderWithDepths(prop, renderer, nearest ? nullptr : this->peel);
    if (!nearest)
        before->Deactivate();
    this->framebuffer->ActivateReadBuffer(0);
    if (rgba)
        glReadPixels(0, 0, size[0], size[1], GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    if (depths)
        glReadPixels(0, 0, size[0], size[1], GL_DEPTH_COMPONENT, GL_FLOAT, depths);
    state->PopFramebufferBindings();
}

void DepthPeeler::releaseGraphicsResources(vtkWindow *window)
{
    this->framebuffer->ReleaseGraphicsResources(window);
    this->color->ReleaseGraphicsResources(window);
    for (vtkTextureObject *each : this->depth)
        each->ReleaseGraphicsResources(window);
}
} // namespace trocar
