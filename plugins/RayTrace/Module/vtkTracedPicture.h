// Draws all of a renderer's vtkTracedActors as one world, so that they shadow and reflect each
// other.
#ifndef vtkTracedPicture_h
#define vtkTracedPicture_h

#include "Common/view/FrameJob.h"
#include "Common/view/FullscreenQuad.h"
#include "Common/view/ViewImage.h"
#include "base/buffer.h"
#include "vtkTracedActor.h"

#include <vtkNew.h>
#include <vtkTextureObject.h>

class vtkTracedPicture : public vtkProp
{
public:
    static vtkTracedPicture *New();
    vtkTypeMacro(vtkTracedPicture, vtkProp);

    // The first actor adds a picture to `renderer`, and removing the last actor removes it.
    static void AddActor(vtkRenderer *renderer, vtkTracedActor *actor);
    static void RemoveActor(vtkRenderer *renderer, vtkTracedActor *actor);

    vtkTypeBool GetVisibility() override;
    // While several ranks draw, these bounds cover all that the camera sees. Otherwise IceT would
    // crop each rank's picture to its own surfaces.
    double *GetBounds() override { return this->Frame.isDistributed() ? this->Bounds : nullptr; }
    int RenderOpaqueGeometry(vtkViewport *viewport) override;
    int RenderOverlay(vtkViewport *viewport) override;
    void ReleaseGraphicsResources(vtkWindow *window) override;

protected:
    vtkTracedPicture();
    ~vtkTracedPicture() override;

private:
    static vtkTracedPicture *Find(vtkRenderer *renderer);
    bool IsAlone(vtkRenderer *renderer);
    trc_status Prepare(vtkRenderer *renderer, trc_ranks *ranks, trc_error *error);
    trc_status Trace(vtkRenderer *renderer, trc_error *error);
    trc_status TraceSurfaces(trc_raytrace_view view, trc_error *error);
    trc_status DrawTranslucent(vtkRenderer *renderer, trc_error *error);

    std::vector<vtkSmartPointer<vtkTracedActor>> Actors;
    trocar::FrameJob Frame;
    trocar::Tracer Tracer;
    // The state of the current frame.
    trc_raytrace_view View{};
    trocar::Backend Backend{};
    trc_cuboid Region{};
    double Bounds[6] = {};
    // Whether the view shows nothing but ray-traced actors, on every rank.
    bool Alone = false;
    bool SeparateTranslucency =
        // Whether translucent surfaces are traced separately, after everything else in the view.
        false;
    std::vector<trc_light> Lights;
    trc_image Image{};

    trc_buffer Pixels{};
    vtkNew<vtkTextureObject> Colors, Depths;
    trocar::FullscreenQuad OpaqueQuad, EdgeQuad;
    trocar::DepthPeeler Peeler;
    trocar::ViewImage TranslucentImage;
    bool EdgesPending = false;
    double SecondsPerPixel = 0; // as measured in the last interactive frame
};

#endif
