// A picture that a core draws and OpenGL lays over a view, pixel for pixel.
#ifndef TROCAR_COMMON_VIEW_IMAGE_H
#define TROCAR_COMMON_VIEW_IMAGE_H

#include "base/buffer.h"
#include "base/geometry.h"
#include "base/image.h"

#include <vtkNew.h>
#include <vtkOpenGLQuadHelper.h>
#include <vtkTextureObject.h>

#include <memory>

class vtkMatrix4x4;
class vtkRenderer;
class vtkWindow;

namespace trocar
{
trc_matrix toMatrix(vtkMatrix4x4 *matrix);
trc_matrix worldToClip(vtkRenderer *renderer);

// Whether the user is moving the camera or a widget.
bool isInteracting(vtkRenderer *renderer);

class ViewImage
{
public:
    ViewImage() = default;
    ViewImage(const ViewImage &) = delete;
    ViewImage &operator=(const ViewImage &) = delete;
    ~ViewImage();

    // Sizes the picture to the viewport that is being drawn, and reads the depths there so far.
    trc_status begin(vtkRenderer *renderer, trc_error *error);

    trc_image *image() { return &this->picture; }
    [[nodiscard]] const float *depths() const
    {
        return static_cast<const float *>(this->depthBuffer.data);
    }

    // Blends the picture, whose colours are premultiplied, over the viewport.
    void draw(vtkRenderer *renderer);

    void releaseGraphicsResources(vtkWindow *window);

private:
    trc_image picture{};
    trc_buffer pixelBuffer{}, depthBuffer{};
    vtkNew<vtkTextureObject> texture;
    std::unique_ptr<vtkOpenGLQuadHelper> quad;
};
} // namespace trocar
#endif
