// Blends a picture that a core has rendered into a render view, pixel for pixel, at the right depth
// among the view's opaque and translucent geometry.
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

// Returns whether the user is dragging the camera or a widget.
bool isInteracting(vtkRenderer *renderer);

// Returns whether the renderer has a visible, non-empty prop for which `counts` is true.
bool showsAny(vtkRenderer *renderer, const std::function<bool(vtkProp *)> &counts);

// Returns whether the renderer shows anything other than volumes.
bool hasGeometry(vtkRenderer *renderer);

class ViewImage
{
public:
    // Renders into `image`, with premultiplied colours. If `depths` is not null, each pixel shows
    // only what is nearer than its depth.
    using Painter = std::function<trc_status(const float *depths, trc_image *image)>;

    ViewImage() = default;
    ViewImage(const ViewImage &) = delete;
    ViewImage &operator=(const ViewImage &) = delete;
    ~ViewImage();

    // Blends the picture into the viewport that is being drawn. Call it after the geometry is
    // drawn. It calls `paint` once, and once more for each layer of translucent geometry.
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
