// A picture that a core draws and OpenGL lays over a view, pixel for pixel.
#ifndef TROCAR_COMMON_VIEW_VIEW_IMAGE_H
#define TROCAR_COMMON_VIEW_VIEW_IMAGE_H

#include "Common/view/DepthPeeler.h"
#include "Common/view/FullscreenQuad.h"
#include "base/buffer.h"
#include "base/geometry.h"
#include "base/image.h"

#include <vtkNew.h>
#include <vtkTextureObject.h>

#include <functional>

class vtkMatrix4x4;
class vtkRenderer;
class vtkWindow;

namespace trocar
{
trc_matrix toMatrix(vtkMatrix4x4 *matrix);
trc_matrix worldToClip(vtkRenderer *renderer);

// Whether the user is moving the camera or a widget.
bool isInteracting(vtkRenderer *renderer);

// Whether anything that counts is visible, and not empty.
bool showsAny(vtkRenderer *renderer, const std::function<bool(vtkProp *)> &counts);

// Whether anything is visible other than volumes.
bool hasGeometry(vtkRenderer *renderer);

class ViewImage
{
public:
    // Fills the image with the premultiplied colours of what lies before the depths, if any.
    using Painter = std::function<trc_status(const float *depths, trc_image *image)>;

    ViewImage() = default;
    ViewImage(const ViewImage &) = delete;
    ViewImage &operator=(const ViewImage &) = delete;
    ~ViewImage();

    // Blends a picture into the viewport that is being drawn, after its geometry.
    trc_status draw(vtkRenderer *renderer, const Painter &paint, trc_error *error);

    void releaseGraphicsResources(vtkWindow *window);

private:
    trc_status sumLayers(vtkRenderer *renderer, const Painter &paint, const trc_image &picture,
                         trc_error *error);

    trc_buffer pixels{}, depths{}, layers{};
    vtkNew<vtkTextureObject> texture;
    DepthPeeler peeler;
    FullscreenQuad quad;
};
} // namespace trocar
#endif
