#include "Common/TranslucentLayer.h"

#include "Common/OpenGL.h"

#include <vtkInformation.h>
#include <vtkOpenGLActor.h>
#include <vtkOpenGLRenderWindow.h>
#include <vtkOpenGLState.h>
#include <vtkRenderer.h>
#include <vtkSmartPointer.h>

namespace trocar
{
namespace
{
void renderWithDepths(vtkProp *prop, vtkRenderer *renderer)
{
    vtkSmartPointer<vtkInformation> own = prop->GetPropertyKeys();
    vtkNew<vtkInformation> keys;
    keys->Set(vtkOpenGLActor::GLDepthMaskOverride(), 1);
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

void TranslucentLayer::capture(vtkRenderer *renderer, const int size[2], float *depths)
{
    auto *window = vtkOpenGLRenderWindow::SafeDownCast(renderer->GetRenderWindow());
    this->color->SetContext(window);
    this->depth->SetContext(window);
    this->framebuffer->SetContext(window);
    if (!this->color->GetHandle()) {
        this->color->Allocate2D(size[0], size[1], 4, VTK_UNSIGNED_CHAR);
        this->depth->AllocateDepth(size[0], size[1], vtkTextureObject::Float32);
    }
    this->color->Resize(size[0], size[1]);
    this->depth->Resize(size[0], size[1]);

    vtkOpenGLState *state = window->GetState();
    vtkOpenGLState::ScopedglViewport viewport(state);
    vtkOpenGLState::ScopedglClearColor clearColor(state);
    vtkOpenGLState::ScopedglDepthMask depthMask(state);
    vtkOpenGLState::ScopedglEnableDisable blend(state, GL_BLEND), scissor(state, GL_SCISSOR_TEST),
        depthTest(state, GL_DEPTH_TEST);
    state->PushFramebufferBindings();
    this->framebuffer->Bind();
    this->framebuffer->AddColorAttachment(0, this->color);
    this->framebuffer->AddDepthAttachment(this->depth);
    this->framebuffer->ActivateDrawBuffers(1);
    state->vtkglViewport(0, 0, size[0], size[1]);
    state->vtkglDisable(GL_SCISSOR_TEST);
    state->vtkglDisable(GL_BLEND);
    state->vtkglEnable(GL_DEPTH_TEST);
    state->vtkglDepthMask(GL_TRUE);
    state->vtkglClearColor(0, 0, 0, 0);
    state->vtkglClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    for (vtkProp *prop : translucentProps(renderer))
        renderWithDepths(prop, renderer);
    if (depths)
        glReadPixels(0, 0, size[0], size[1], GL_DEPTH_COMPONENT, GL_FLOAT, depths);
    state->PopFramebufferBindings();
}

void TranslucentLayer::releaseGraphicsResources(vtkWindow *window)
{
    this->framebuffer->ReleaseGraphicsResources(window);
    this->color->ReleaseGraphicsResources(window);
    this->depth->ReleaseGraphicsResources(window);
}
} // namespace trocar
