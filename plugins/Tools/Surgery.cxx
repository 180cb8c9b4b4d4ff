#include "Surgery.h"

#include "Looks.h"
#include "Views.h"

#include <vtkDataObject.h>
#include <vtkSMTransferFunctionManager.h>

namespace trocar
{
void showMarks(vtkSMSourceProxy *chainMail, vtkSMViewProxy *view)
{
    vtkSMProxy *marks = show({chainMail, 2}, view);
    // The colours need no map, but ParaView looks for one whenever the marks are shown.
    vtkSMProxy *map = vtkNew<vtkSMTransferFunctionManager>()->GetColorTransferFunction(
        "MarkColor", view->GetSessionProxyManager());
    edit(marks, {{"Representation", "Surface"},
                 {"ColorArrayName", Array{vtkDataObject::POINT, "MarkColor"}},
                 {"LookupTable", map},
                 {"MapScalars", 0.0},
                 {"Ambient", 0.3},
                 {"Diffuse", 0.8}});
}

vtkSMProxy *prepareToOperate(Patient patient, vtkSMViewProxy *view)
{
    vtkSMProxy *before = displayOf(patient, view);
    if (!isVolume(before))
        before = applyPreset(patient, presetOf(patient));
    Array array = patient.array();
    if (!patient.chainMail)
        patient.chainMail =
            addSource("filters", "ChainMail", {{"Input", patient.scan}, {"Scalars", array}}, {});
    vtkSMProxy *display = before;
    if (inputOf(before) == patient.scan) {
        display = show(patient.result(), view);
        Settings alike = {{"Representation", "Shear-Warp"},
                          {"ColorArrayName", array},
                          {"LookupTable", proxyOf(before, "LookupTable")},
                          {"ScalarOpacityFunction", proxyOf(before, "ScalarOpacityFunction")}};
        copy(before,
             {"BlendMode", "ScalarOpacityUnitDistance", "InterpolationType", "UseCropping",
              "CroppingOrigin", "CroppingScale"},
             &alike);
        copyShading(before, &alike);
        edit(display, alike);
        hide(patient.scan, view);
    }
    if (!view->FindRepresentation(patient.chainMail, 2)) // they may have been hidden on purpose
        showMarks(patient.chainMail, view);
    return display;
}
} // namespace trocar
