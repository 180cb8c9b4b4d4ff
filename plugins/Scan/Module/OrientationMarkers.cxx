#include "OrientationMarkers.h"

#include "Common/pipeline/Proxies.h"
#include "anatomy/directions.h"

#include <vtkCamera.h>
#include <vtkDataObject.h>
#include <vtkMatrix4x4.h>
#include <vtkPVDataInformation.h>
#include <vtkPVRenderView.h>
#include <vtkRenderer.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMSourceProxy.h>
#include <vtkTextActor.h>
#include <vtkTextProperty.h>
#include <vtkWeakPointer.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

namespace trocar
{
namespace
{
// Returns whether `source` derives from a scan that states the patient's orientation, through no
// filter that may change it.
bool isInPatientSpace(vtkSMProxy *source)
{
    for (; source; source = vtkSMPropertyHelper(source, "Input").GetAsProxy()) {
        std::string name = source->GetXMLName();
        if (name == "ScanReader")
            return vtkSMSourceProxy::SafeDownCast(source)
                ->GetDataInformation()
                ->GetArrayInformation("PatientSpace", vtkDataObject::FIELD);
        for (const char *turning : {"Transform", "Reflect", "ShearWarpImage", "RayTrace"})
            if (name.find(turning) != std::string::npos)
                return false;
        if (!source->GetProperty("Input"))
            break;
    }
    return false;
}

bool isRotatedOrMirrored(vtkSMProxy *display)
{
    std::vector<double> angles = vtkSMPropertyHelper(display, "Orientation", true).GetDoubleArray(),
                        scales = vtkSMPropertyHelper(display, "Scale", true).GetDoubleArray();
    return std::any_of(angles.begin(), angles.end(), [](double angle) { return angle != 0; }) ||
           std::any_of(scales.begin(), scales.end(), [](double scale) { return scale < 0; });
}

bool showsPatient(vtkSMProxy *view)
{
    bool shown = false;
    vtkSMPropertyHelper displays(view, "Representations");
    for (unsigned i = 0; i < displays.GetNumberOfElements(); i++)
        if (vtkSMProxy *display = displays.GetAsProxy(i);
            display && display->GetProperty("Input") &&
            vtkSMPropertyHelper(display, "Visibility").GetAsInt() &&
            isInPatientSpace(vtkSMPropertyHelper(display, "Input").GetAsProxy())) {
            if (isRotatedOrMirrored(display))
                return false;
            shown = true;
        }
    return shown;
}

std::string nameDirection(const double axis[3], double sign)
{
    const double direction[3] = {sign * axis[0], sign * axis[1], sign * axis[2]};
    char letters[4];
    trc_name_direction(direction, letters);
    return letters;
}

// Updates the right, top, left and bottom letters before each frame. It observes the view's topmost
// renderer, which owns it.
class Markers : public vtkCommand
{
public:
    static Markers *New() { return new Markers; }

    void Execute(vtkObject *caller, unsigned long /*event*/, void * /*data*/) override
    {
        auto *renderer = vtkRenderer::SafeDownCast(caller);
        bool shown = this->View &&
                     vtkSMPropertyHelper(this->View, "OrientationAxesVisibility").GetAsInt() &&
                     showsPatient(this->View);
        for (int side = 0; side < 4; side++) {
            vtkTextActor *actor = this->Actors[side];
            actor->SetVisibility(shown);
            if (!shown)
                continue;
            if (!renderer->HasViewProp(actor))
                place(actor, side, renderer);
            vtkMatrix4x4 *toView = renderer->GetActiveCamera()->GetViewTransformMatrix();
            actor->SetInput(nameDirection(toView->Element[side % 2], side < 2 ? 1 : -1).c_str());
        }
    }

    vtkWeakPointer<vtkSMProxy> View;

private:
    static void place(vtkTextActor *actor, int side, vtkRenderer *renderer)
    {
        // Each side's position runs from 0 to 2, which are also VTK's codes for justification.
        constexpr int across[] = {2, 1, 0, 1}, up[] = {1, 2, 1, 0};
        actor->GetPositionCoordinate()->SetCoordinateSystemToNormalizedViewport();
        actor->SetPosition(0.012 + 0.488 * across[side], 0.012 + 0.488 * up[side]);
        actor->PickableOff();
        vtkTextProperty *text = actor->GetTextProperty();
        text->SetJustification(across[side]);
        text->SetVerticalJustification(up[side]);
        text->SetFontSize(20);
        text->BoldOn();
        text->SetColor(1, 0.85, 0.3);
        text->SetBackgroundOpacity(0.55); // keeps the letters legible on white
        renderer->AddViewProp(actor);
    }

    std::array<vtkNew<vtkTextActor>, 4> Actors;
};

void onNewProxy(vtkSMProxy *proxy)
{
    if (!proxy->IsA("vtkSMRenderViewProxy") || std::string(proxy->GetXMLGroup()) != "views")
        return;
    if (auto *view = vtkPVRenderView::SafeDownCast(proxy->GetClientSideObject())) {
        vtkNew<Markers> letters;
        letters->View = proxy;
        view->GetRenderer(vtkPVRenderView::NON_COMPOSITED_RENDERER)
            ->AddObserver(vtkCommand::StartEvent, letters);
    }
}
} // namespace

bool showOrientationMarkers() noexcept
{
    return watchNewProxies<onNewProxy>();
}
} // namespace trocar
